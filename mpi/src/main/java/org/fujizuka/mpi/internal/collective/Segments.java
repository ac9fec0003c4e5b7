package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** A vector in the pieces that a pipeline moves. */
public record Segments(Buffer data, long bytes, int count) {
  /** More would take too long to emulate, so beyond it the segments grow. */
  private static final int MOST = 1 << 16;

  /** The size becomes the nearest number of whole elements, and counts only from one element. */
  public static Segments of(Team team, Buffer data, long wantedBytes) {
    long element = team.elementBytes();
    long bytes =
        wantedBytes < element
            ? Math.max(1, data.bytes())
            : Math.max(
                    (wantedBytes + (element - 1) / 2) / element,
                    Math.ceilDiv(data.bytes(), element * MOST))
                * element;
    return new Segments(data, bytes, (int) Math.ceilDiv(data.bytes(), bytes));
  }

  public Buffer get(int index) {
    return data.slice(index * bytes, Math.min(bytes, data.bytes() - index * bytes));
  }
}
