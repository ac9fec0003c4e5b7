package org.fujizuka.storage.disk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.Extents;
import org.fujizuka.storage.posix.FileStat;

/**
 * The long reads and writes of one window. Their ranks move the data later, each on its own thread,
 * so a call that overlaps one of them has to wait for the next window.
 */
final class LongTransfers {
  private final Map<FileStat.Inode, Extents> reads = new HashMap<>();
  private final Map<FileStat.Inode, Extents> writes = new HashMap<>();

  private final List<HostFile> growing = new ArrayList<>();

  /** Returns the range from an offset to infinity, which an append or a truncation affects. */
  static Piece from(long offset) {
    return Piece.between(offset, Long.MAX_VALUE);
  }

  void requireNoOverlap(HostFile file, Piece range, boolean toWrite) {
    if (overlaps(writes, file, range) || (toWrite && overlaps(reads, file, range))) {
      throw new DiskFault(DiskResult.AGAIN, "another rank is moving this data");
    }
  }

  private static boolean overlaps(Map<FileStat.Inode, Extents> moving, HostFile file, Piece range) {
    Extents ranges = moving.get(file.inode);
    return ranges != null && !ranges.within(range.offset(), range.end()).isEmpty();
  }

  void clear() {
    reads.clear();
    writes.clear();
    growing.forEach(file -> file.reservedSize = 0);
    growing.clear();
  }

  void reserveSize(HostFile file, long size) {
    file.reservedSize = Math.max(file.reservedSize, size);
    growing.add(file);
  }

  void add(HostFile file, Piece range, boolean write) {
    (write ? writes : reads).computeIfAbsent(file.inode, _ -> new Extents()).put(range);
  }
}
