package org.fujizuka.jobs.mpiexec;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** What {@code -stdprefix} puts before each line that a rank prints. */
public final class LinePrefix {
  static final List<String> KINDS = List.of("date", "rank", "nid");

  private LinePrefix() {}

  /** Receives the output. */
  @FunctionalInterface
  public interface Sink {
    void write(byte[] bytes, int offset, int length);
  }

  /**
   * Writes bytes with a prefix before each line. {@code atStart} says whether the first byte starts
   * a line, and the result says whether the next byte will.
   */
  public static boolean write(
      byte[] bytes, int offset, int length, boolean atStart, Supplier<byte[]> prefix, Sink sink) {
    boolean starts = atStart;
    for (int from = offset, to = offset; from < offset + length; from = to) {
      do {
        to++;
      } while (to < offset + length && bytes[to - 1] != '\n');
      if (starts) {
        byte[] text = prefix.get();
        sink.write(text, 0, text.length);
      }
      sink.write(bytes, from, to - from);
      starts = bytes[to - 1] == '\n';
    }
    return starts;
  }

  /** Builds a prefix. Its date is the virtual time since the job began. */
  public static String of(List<String> kinds, long jobPs, int rank, String nodeId) {
    long micros = jobPs / 1_000_000;
    long seconds = micros / 1_000_000;
    return (kinds.contains("date")
            ? String.format(
                Locale.ROOT,
                "[%02d:%02d:%02d.%06d]",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60,
                micros % 1_000_000)
            : "")
        + (kinds.contains("rank") ? "(" + rank + ")" : "")
        + (kinds.contains("nid") ? "<" + nodeId + ">" : "")
        + " ";
  }
}
