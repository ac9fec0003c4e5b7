package org.fujizuka.protocol.storage;

import java.util.List;

/** A range of a file. */
public record Piece(long offset, long length) {
  public static Piece between(long from, long to) {
    return new Piece(from, to - from);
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
}
