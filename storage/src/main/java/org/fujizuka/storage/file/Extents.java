package org.fujizuka.storage.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.fujizuka.protocol.storage.Piece;

/** A set of byte ranges of one file. Adjacent ranges are joined. */
public final class Extents {
  /** Maps the start of each range to its end. */
  private final NavigableMap<Long, Long> ends = new TreeMap<>();

  private long bytes;

  long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return ends.isEmpty();
  }

  public void put(Piece piece) {
    if (piece.length() == 0) {
      return;
    }
    remove(piece.offset(), piece.end());
    bytes += piece.length();
    Long after = ends.remove(piece.end());
    Map.Entry<Long, Long> before = ends.lowerEntry(piece.offset());
    ends.put(
        before != null && before.getValue() == piece.offset() ? before.getKey() : piece.offset(),
        after == null ? piece.end() : after);
  }

  public void remove(long from, long to) {
    for (Piece held : overlapping(from, to)) {
      ends.remove(held.offset());
      bytes -= Math.min(to, held.end()) - Math.max(from, held.offset());
      if (held.offset() < from) {
        ends.put(held.offset(), from);
      }
      if (held.end() > to) {
        ends.put(to, held.end());
      }
    }
  }

  private List<Piece> overlapping(long from, long to) {
    List<Piece> pieces = new ArrayList<>(2);
    if (!ends.isEmpty() && from < to) {
      Map.Entry<Long, Long> first = ends.floorEntry(from);
      ends.subMap(first != null && first.getValue() > from ? first.getKey() : from, to)
          .forEach((start, end) -> pieces.add(Piece.between(start, end)));
    }
    return pieces;
  }

  public List<Piece> all() {
    return overlapping(0, Long.MAX_VALUE);
  }

  /** Returns the parts of the set between two offsets. */
  public List<Piece> within(long from, long to) {
    List<Piece> pieces = overlapping(from, to);
    pieces.replaceAll(
        held -> Piece.between(Math.max(from, held.offset()), Math.min(to, held.end())));
    return pieces;
  }

  /** Removes and returns the lowest ranges, up to {@code most} bytes in all. */
  public List<Piece> take(long most) {
    List<Piece> taken = new ArrayList<>(2);
    for (long left = most; left > 0 && !ends.isEmpty(); left -= taken.getLast().length()) {
      Map.Entry<Long, Long> first = ends.firstEntry();
      taken.add(new Piece(first.getKey(), Math.min(first.getValue() - first.getKey(), left)));
      remove(first.getKey(), taken.getLast().end());
    }
    return taken;
  }

  /** Returns the ranges between two offsets that are not in the set. */
  public List<Piece> gaps(long from, long to) {
    List<Piece> gaps = new ArrayList<>(2);
    long at = from;
    for (Piece held : overlapping(from, to)) {
      if (held.offset() > at) {
        gaps.add(Piece.between(at, held.offset()));
      }
      at = held.end();
    }
    if (at < to) {
      gaps.add(Piece.between(at, to));
    }
    return gaps;
  }
}
