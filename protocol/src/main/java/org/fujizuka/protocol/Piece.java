package org.fujizuka.protocol;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of a file. Without {@code data} it is only a size, which reads as zeros, unless it is
 * {@code stored}: as the file was on the submitter's disk when the launch began.
 */
public record Piece(long offset, long length, byte @Nullable [] data, boolean stored) {
  public static Piece stored(long from, long to) {
    return new Piece(from, to - from, null, true);
  }

  public static long bytes(List<Piece> pieces) {
    long bytes = 0;
    for (Piece piece : pieces) {
      bytes += piece.length;
    }
    return bytes;
  }

  public long end() {
    return offset + length;
  }

  /** The part between two offsets of the file, which lie inside it. */
  public Piece part(long from, long to) {
    return to - from == length
        ? this
        : new Piece(
            from,
            to - from,
            data == null
                ? null
                : Arrays.copyOfRange(data, (int) (from - offset), (int) (to - offset)),
            stored);
  }
}
