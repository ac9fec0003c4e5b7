package org.fujizuka.storage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.fujizuka.protocol.Piece;

/**
 * The pieces of one file that some place holds. Neighbours without data are joined, so a size costs
 * no memory.
 */
public final class Extents {
  /** Part of a piece. Cutting it copies nothing. */
  private record View(long from, long to, Piece of) {
    boolean joins(View other) {
      return of.data() == null && other.of.data() == null && of.stored() == other.of.stored();
    }

    Piece piece(long start, long end) {
      return of.data() == null
          ? new Piece(start, end - start, null, of.stored())
          : of.part(start, end);
    }
  }

  private final NavigableMap<Long, View> views = new TreeMap<>();
  private long bytes;

  public long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return views.isEmpty();
  }

  /** One past the last byte, or 0. */
  public long end() {
    return views.isEmpty() ? 0 : views.lastEntry().getValue().to();
  }

  public void put(Piece piece) {
    if (piece.length() == 0) {
      return;
    }
    remove(piece.offset(), piece.end());
    bytes += piece.length();
    View view = new View(piece.offset(), piece.end(), piece);
    View after = views.get(view.to());
    if (after != null && view.joins(after)) {
      views.remove(after.from());
      view = new View(view.from(), after.to(), piece);
    }
    Map.Entry<Long, View> before = views.lowerEntry(view.from());
    if (before != null && before.getValue().to() == view.from() && view.joins(before.getValue())) {
      view = new View(before.getKey(), view.to(), piece);
    }
    views.put(view.from(), view);
  }

  public void remove(long from, long to) {
    for (View view : List.copyOf(overlapping(from, to))) {
      views.remove(view.from());
      bytes -= Math.min(to, view.to()) - Math.max(from, view.from());
      if (view.from() < from) {
        views.put(view.from(), new View(view.from(), from, view.of()));
      }
      if (view.to() > to) {
        views.put(to, new View(to, view.to(), view.of()));
      }
    }
  }

  private Collection<View> overlapping(long from, long to) {
    if (views.isEmpty() || from >= to) {
      return List.of();
    }
    Map.Entry<Long, View> first = views.floorEntry(from);
    return views
        .subMap(first != null && first.getValue().to() > from ? first.getKey() : from, to)
        .values();
  }

  public List<Piece> all() {
    return within(0, Long.MAX_VALUE);
  }

  public List<Piece> within(long from, long to) {
    List<Piece> pieces = new ArrayList<>(2);
    for (View view : overlapping(from, to)) {
      pieces.add(view.piece(Math.max(from, view.from()), Math.min(to, view.to())));
    }
    return pieces;
  }

  /** Removes and returns its first so many bytes. */
  List<Piece> take(long most) {
    List<Piece> taken = new ArrayList<>(2);
    for (long left = most; left > 0 && !views.isEmpty(); left -= taken.getLast().length()) {
      View first = views.firstEntry().getValue();
      taken.add(first.piece(first.from(), Math.min(first.to(), first.from() + left)));
      remove(first.from(), taken.getLast().end());
    }
    return taken;
  }

  /** The ranges that it holds between two offsets, each as a stored piece. */
  public List<Piece> ranges(long from, long to) {
    List<Piece> ranges = new ArrayList<>(2);
    for (View view : overlapping(from, to)) {
      long start =
          !ranges.isEmpty() && ranges.getLast().end() == view.from()
              ? ranges.removeLast().offset()
              : Math.max(from, view.from());
      ranges.add(Piece.stored(start, Math.min(to, view.to())));
    }
    return ranges;
  }

  /** The ranges that it lacks between two offsets, each as a stored piece. */
  List<Piece> gaps(long from, long to) {
    List<Piece> gaps = new ArrayList<>(2);
    long at = from;
    for (View view : overlapping(from, to)) {
      if (view.from() > at) {
        gaps.add(Piece.stored(at, view.from()));
      }
      at = view.to();
    }
    if (at < to) {
      gaps.add(Piece.stored(at, to));
    }
    return gaps;
  }

  /** Some ranges whole, for a place that has the last word on the file. */
  List<Piece> read(List<Piece> ranges) {
    List<Piece> pieces = new ArrayList<>();
    for (Piece range : ranges) {
      pieces.addAll(within(range.offset(), range.end()));
      pieces.addAll(gaps(range.offset(), range.end()));
    }
    return pieces;
  }

  /** What this launch has written. */
  List<Piece> written() {
    return all().stream().filter(piece -> !piece.stored()).toList();
  }
}
