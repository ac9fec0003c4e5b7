package org.fujizuka.cli.terminal;

import java.util.Timer;
import java.util.TimerTask;

/**
 * Shows one run's progress on standard error: on a terminal as one line, and in a log as a line now
 * and then. It has a thread of its own, since the run may report nothing for minutes.
 */
final class ProgressDisplay {
  private static final long TICK_MILLIS = 250;
  private static final double QUIET_SECONDS = 2;
  private static final double USUAL_FIRST_LINE_SECONDS = 10;
  private static final double LONGEST_GAP_SECONDS = 900;
  private static final double FIRST_LINE_SECONDS =
      firstLineSeconds(System.getenv().getOrDefault("FUJIZUKA_PROGRESS", "").strip());

  private final long startNanos = System.nanoTime();
  final RunProgress progress = new RunProgress(() -> (System.nanoTime() - startNanos) / 1e9);

  private final ProgressLine line = new ProgressLine(progress);
  private final boolean onTerminal = Terminal.errorsGoToTerminal();
  private final Timer timer = new Timer("fujizuka-progress", true);
  private double nextLineSeconds = FIRST_LINE_SECONDS;
  private boolean interactive;
  private boolean closed;

  ProgressDisplay() {
    if (Double.isFinite(FIRST_LINE_SECONDS)) {
      timer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              try {
                tick();
              } catch (OutOfMemoryError _) {
                // If the heap stays full, the run itself fails and says so.
              }
            }
          },
          TICK_MILLIS,
          TICK_MILLIS);
    }
  }

  private static double firstLineSeconds(String setting) {
    if (setting.equalsIgnoreCase("off")) {
      return Double.POSITIVE_INFINITY;
    } else if (setting.matches("0*[1-9]\\d{0,8}")) {
      return Integer.parseInt(setting);
    } else if (!setting.isEmpty()) {
      Terminal.complain(
          "FUJIZUKA_PROGRESS is '" + setting + "', and is ignored. Write off, or seconds from 1.");
    }
    return USUAL_FIRST_LINE_SECONDS;
  }

  /**
   * An interactive job writes to the terminal too, so nothing there may be drawn over, and its
   * prompt must be left in peace.
   */
  synchronized void shareWithJob() {
    interactive = true;
    line.erase();
  }

  private synchronized void tick() {
    double now = progress.wallSeconds();
    if (closed) {
      return;
    }
    if (onTerminal && !interactive) {
      if (now >= QUIET_SECONDS) {
        line.show();
      }
    } else if (interactive && !progress.isBusy()) {
      nextLineSeconds = now + FIRST_LINE_SECONDS;
    } else if (now >= nextLineSeconds) {
      nextLineSeconds = now + Math.min(now, Math.max(LONGEST_GAP_SECONDS, FIRST_LINE_SECONDS));
      Terminal.complain(
          "after " + RunProgress.duration(now) + ": " + String.join(", ", progress.parts()));
    }
  }

  /** Keeps the line out of the way of something that is printed. */
  synchronized void around(Runnable print) {
    line.erase();
    print.run();
  }

  synchronized void close() {
    closed = true;
    timer.cancel();
    line.erase();
  }
}
