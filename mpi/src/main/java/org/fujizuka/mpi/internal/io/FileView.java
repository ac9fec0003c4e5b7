package org.fujizuka.mpi.internal.io;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.data.TypeMap;

/**
 * The bytes of a file that a rank sees. Ranges are offsets and lengths side by side, in rising
 * order.
 */
final class FileView {
  private static final int MOST_RANGES = 1 << 22;

  final long elementBytes;
  private final long displacement;
  private final TypeMap layout;
  private final LongArrayList tile = new LongArrayList(0);

  FileView(long displacement, Datatype element, Datatype layout) {
    this.displacement = displacement;
    this.layout = (TypeMap) layout;
    elementBytes = element.size();
    if (displacement < 0
        || displacement > RankFile.MOST_BYTES
        || elementBytes == 0
        || layout.size() % elementBytes != 0) {
      throw new MpiException(
          "MPI_File_set_view: the displacement is 0 to 1 PiB, and the layout holds whole elements"
              + " (MPI_ERR_ARG). Correct them");
    }
    if (layout.size() > 0 && !this.layout.isDense()) {
      requireFew(this.layout.runs());
      this.layout.forEachRun(0, 1, (offset, bytes) -> add(tile, offset, bytes));
      if (tile.getLong(0) < 0 || end(tile) > tile.getLong(0) + layout.extent()) {
        throw disorder();
      }
    }
  }

  private static void requireFew(long ranges) {
    if (ranges > MOST_RANGES) {
      throw new MpiException(
          "a file view or access has over "
              + MOST_RANGES
              + " separate pieces, more than is modelled. Use larger blocks, or several calls");
    }
  }

  private static MpiException disorder() {
    return new MpiException(
        "MPI_File_set_view: the layout's offsets must rise from 0 or more, without overlap"
            + " (MPI_ERR_TYPE). Reorder it");
  }

  private static long end(LongArrayList ranges) {
    return ranges.getLong(ranges.size() - 2) + ranges.getLong(ranges.size() - 1);
  }

  private static void add(LongArrayList ranges, long offset, long bytes) {
    if (bytes == 0) {
      return;
    } else if (ranges.isEmpty() || end(ranges) < offset) {
      ranges.add(offset);
      ranges.add(bytes);
      requireFew(ranges.size() / 2);
    } else if (end(ranges) == offset) {
      ranges.set(ranges.size() - 1, ranges.getLong(ranges.size() - 1) + bytes);
    } else {
      throw disorder();
    }
  }

  /**
   * Returns the ranges of the file that hold {@code bytes} of data, from an element of the view on.
   */
  long[] ranges(long element, long bytes) {
    if (bytes == 0) {
      return new long[0];
    } else if (element < 0
        || element > RankFile.MOST_BYTES / elementBytes
        || bytes % elementBytes != 0
        || layout.size() == 0) {
      throw new MpiException(
          "a file access of "
              + bytes
              + " bytes at element "
              + element
              + " does not fit the view, whose elements have "
              + elementBytes
              + " bytes (MPI_ERR_ARG). Pass whole elements, at an offset of 0 or more");
    }
    long from = element * elementBytes;
    if (tile.isEmpty() || layout.size() == layout.extent()) {
      return new long[] {displacement + layout.firstByte() + from, bytes};
    }
    LongArrayList ranges = new LongArrayList();
    for (long copy = from / layout.size(), at = copy * layout.size(); at < from + bytes; copy++) {
      for (int run = 0; run < tile.size() && at < from + bytes; run += 2) {
        long start = Math.max(at, from);
        add(
            ranges,
            displacement + copy * layout.extent() + tile.getLong(run) + start - at,
            Math.max(0, Math.min(at + tile.getLong(run + 1), from + bytes) - start));
        at += tile.getLong(run + 1);
      }
    }
    return ranges.toLongArray();
  }
}
