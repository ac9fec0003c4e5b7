package org.fujizuka.cli.terminal;

import java.io.Console;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The progress bar of a long launch, on a terminal only. Nobody knows when a program will end, so
 * the bar moves to and fro, beside the virtual time and the message rate.
 */
final class ProgressLine {
  private static final long QUIET_NANOS = 2_000_000_000L;
  private static final int WIDTH = 79;

  private final long startNanos = System.nanoTime();
  private long sampleNanos = startNanos;
  private long sampleMessages;
  private double rate;
  private @Nullable ProgressBar bar;

  void update(double virtualSeconds, long messages) {
    long nanos = System.nanoTime();
    if (nanos - sampleNanos >= QUIET_NANOS) {
      rate = (messages - sampleMessages) * 1e9 / (nanos - sampleNanos);
      sampleNanos = nanos;
      sampleMessages = messages;
      if (bar == null && onTerminal()) {
        bar =
            new ProgressBarBuilder()
                .setTaskName("mpiexec")
                .setUpdateIntervalMillis(200)
                .continuousUpdate()
                .setRenderer(
                    (state, _) ->
                        state.getTaskName() + " " + sweep() + " " + state.getExtraMessage())
                .setConsumer(
                    new DelegatingProgressBarConsumer(
                        line -> System.err.print("\r" + line + "\033[K"), WIDTH))
                .build();
      }
    }
    if (bar != null) {
      bar.setExtraMessage(
          String.format(Locale.ROOT, "%.6f s virtual, %,.0f messages/s", virtualSeconds, rate));
    }
  }

  private String sweep() {
    int at = Math.abs((int) ((System.nanoTime() - startNanos) / 200_000_000 % 32) - 16);
    return "[" + " ".repeat(at) + "====" + " ".repeat(16 - at) + "]";
  }

  @SuppressWarnings("SystemConsoleNull") // It is null again since JDK 25.
  private static boolean onTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  void close() {
    if (bar != null) {
      bar.close();
      System.err.print("\r\033[K");
    }
  }
}
