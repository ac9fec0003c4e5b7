package org.fujizuka.storage.file;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;

/**
 * A node's page cache, or the cache on an SSD. Dirty data stays until it is cleaned, and clean data
 * goes block by block, the least recently used first.
 */
public final class BlockCache {
  private record Spot(FileId file, long block) {}

  /** All that is held of a file, and the ranges of it that are dirty. */
  private record Held(Extents all, Extents dirty) {}

  /** A small cache has small blocks, or one eviction would empty it. */
  private static final int LEAST_BLOCKS = 8;

  private static final Held NOTHING = new Held(new Extents(), new Extents());

  private final long capacity;
  private final long blockBytes;
  private final boolean keepsCommonFiles;
  private final Map<FileId, Held> files = new LinkedHashMap<>(2);
  private final SequencedSet<Spot> byUse = new LinkedHashSet<>(2);
  private long bytes;
  private long dirtyBytes;

  public BlockCache(long capacity, long mostBlockBytes) {
    this(capacity, mostBlockBytes, false);
  }

  public BlockCache(long capacity, long mostBlockBytes, boolean keepsCommonFiles) {
    this.keepsCommonFiles = keepsCommonFiles;
    this.capacity = capacity;
    blockBytes = Math.clamp(capacity / LEAST_BLOCKS, 1, mostBlockBytes);
  }

  private Held held(FileId file) {
    return files.getOrDefault(file, NOTHING);
  }

  /** Returns false, and takes nothing, if dirty data leaves no room. */
  public boolean write(FileId file, List<Piece> pieces) {
    if (dirtyBytes + Piece.bytes(pieces) > capacity) {
      return false;
    }
    pieces.forEach(piece -> put(file, piece, true));
    evict();
    return true;
  }

  /** Keeps what has been read, where it holds nothing newer. */
  public void fill(FileId file, List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece.length() <= capacity) {
        gaps(file, piece).forEach(gap -> put(file, gap, false));
        evict();
      }
    }
  }

  /** Takes a piece whether or not there is room. */
  public void put(FileId file, Piece piece, boolean dirty) {
    Held held = files.computeIfAbsent(file, _ -> new Held(new Extents(), new Extents()));
    change(
        file,
        held,
        () -> {
          held.all().put(piece);
          if (dirty) {
            held.dirty().put(piece);
          }
        });
    if (!dirty) {
      touch(file, piece);
    }
  }

  private void change(FileId file, Held held, Runnable change) {
    bytes -= held.all().bytes();
    dirtyBytes -= held.dirty().bytes();
    change.run();
    bytes += held.all().bytes();
    dirtyBytes += held.dirty().bytes();
    if (held.all().isEmpty()) {
      files.remove(file);
    }
  }

  private void touch(FileId file, Piece range) {
    for (long block = range.offset() / blockBytes; block * blockBytes < range.end(); block++) {
      byUse.addLast(new Spot(file, block));
    }
  }

  /** A common file stays until it is purged. */
  private void evict() {
    List<Spot> kept = new ArrayList<>(0);
    while (bytes > capacity && !byUse.isEmpty()) {
      Spot spot = byUse.removeFirst();
      if (keepsCommonFiles && spot.file().isCommon()) {
        kept.add(spot);
      } else {
        dropClean(spot.file(), spot.block() * blockBytes, (spot.block() + 1) * blockBytes);
      }
    }
    kept.forEach(byUse::addLast);
  }

  /** The parts of a range that it holds. */
  public List<Piece> read(FileId file, Piece range) {
    List<Piece> hits = held(file).all().within(range.offset(), range.end());
    hits.forEach(hit -> touch(file, hit));
    return hits;
  }

  public List<Piece> gaps(FileId file, Piece range) {
    return held(file).all().gaps(range.offset(), range.end());
  }

  public List<Piece> dirty(FileId file) {
    return held(file).dirty().all();
  }

  /** A dirty range has reached the next layer. */
  public void cleaned(FileId file, Piece range) {
    Held held = held(file);
    change(file, held, () -> held.dirty().remove(range.offset(), range.end()));
    touch(file, range);
  }

  public void drop(FileId file, long from, long to) {
    Held held = held(file);
    change(file, held, () -> held.dirty().remove(from, to));
    dropClean(file, from, to);
  }

  public void dropClean(FileId file, long from, long to) {
    Held held = held(file);
    for (Piece range : clean(held, from, to)) {
      change(file, held, () -> held.all().remove(range.offset(), range.end()));
      for (long block = range.offset() / blockBytes; block * blockBytes < range.end(); block++) {
        if (held.all().within(block * blockBytes, (block + 1) * blockBytes).isEmpty()) {
          byUse.remove(new Spot(file, block));
        }
      }
    }
  }

  private static List<Piece> clean(Held held, long from, long to) {
    List<Piece> ranges = new ArrayList<>(2);
    held.all()
        .within(from, to)
        .forEach(range -> ranges.addAll(held.dirty().gaps(range.offset(), range.end())));
    return ranges;
  }

  /** All that it holds, in the order in which {@link #put} would make it again. */
  public List<CacheState.Span> spans() {
    List<CacheState.Span> spans = new ArrayList<>();
    for (Spot spot : byUse) {
      for (Piece range :
          clean(held(spot.file()), spot.block() * blockBytes, (spot.block() + 1) * blockBytes)) {
        boolean joins =
            !spans.isEmpty()
                && spans.getLast().file().equals(spot.file())
                && spans.getLast().to() == range.offset();
        spans.add(
            new CacheState.Span(
                spot.file(),
                joins ? spans.removeLast().from() : range.offset(),
                range.end(),
                false));
      }
    }
    files.forEach(
        (file, held) ->
            held.dirty()
                .all()
                .forEach(
                    range ->
                        spans.add(new CacheState.Span(file, range.offset(), range.end(), true))));
    return List.copyOf(spans);
  }
}
