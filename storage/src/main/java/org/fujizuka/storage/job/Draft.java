package org.fujizuka.storage.job;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.protocol.Piece;

/**
 * What a launch has made of one file.
 *
 * @param keptBytes how much of the file at {@code origin} stays
 * @param pieces what is written over that
 */
record Draft(String origin, long keptBytes, long size, List<Piece> pieces) {
  private static final int BLOCK_BYTES = 1 << 20;

  boolean hasContents() {
    return !origin.isEmpty() || pieces.stream().anyMatch(piece -> piece.data() != null);
  }

  /** What is only a size stays a hole, and takes no disk. */
  void writeTo(Path path) throws IOException {
    if (pieces.isEmpty() && keptBytes == size && Files.exists(path) && Files.size(path) == size) {
      return;
    }
    long kept = keptBytes;
    for (Piece piece : pieces.reversed()) {
      kept = piece.end() >= kept ? Math.min(kept, piece.offset()) : kept;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      // First, since the host may have no file that large.
      file.setLength(Math.max(size, file.length()));
      file.setLength(kept);
      for (Piece piece : pieces) {
        if (piece.data() != null) {
          file.seek(piece.offset());
          file.write(piece.data());
        } else {
          blank(path, file, piece.offset(), Math.min(kept, piece.end()));
        }
      }
      file.setLength(size);
    }
  }

  private static void blank(Path path, RandomAccessFile file, long from, long to)
      throws IOException {
    for (long at = from; at < to; at += BLOCK_BYTES) {
      byte[] old = HostTree.read(path, at, (int) Math.min(BLOCK_BYTES, to - at));
      byte[] zeros = new byte[old.length];
      if (!Arrays.equals(old, zeros)) {
        file.seek(at);
        file.write(zeros);
      }
    }
  }
}
