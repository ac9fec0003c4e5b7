package org.fujizuka.storage.file;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;

/**
 * Tracks which ranges a node's page cache or an SSD's cache holds. Dirty data stays until it is
 * marked clean. Clean data is evicted block by block, the least recently used first.
 */
public final class BlockCache {
  private record Block(FileId file, long block) {}

  /** The cached ranges of a file, and those of them that are dirty. */
  private record CachedFile(Extents all, Extents dirty) {}

  private static final CachedFile NOTHING = new CachedFile(new Extents(), new Extents());

  private final long capacity;
  private final long blockBytes;
  private final boolean keepsCommonFiles;
  private final Map<FileId, CachedFile> files = new LinkedHashMap<>(2);
  private final SequencedSet<Block> byUse = new LinkedHashSet<>(2);
  private long bytes;
  private long dirtyBytes;

  /** A block has a request's size, but less in a small cache, which one eviction would empty. */
  public BlockCache(long capacity, StorageCosts costs, boolean keepsCommonFiles) {
    this.keepsCommonFiles = keepsCommonFiles;
    this.capacity = capacity;
    blockBytes = Math.clamp(capacity / costs.cacheLeastBlocks(), 1, costs.client().requestBytes());
  }

  private CachedFile held(FileId file) {
    return files.getOrDefault(file, NOTHING);
  }

  /** Adds dirty data. Returns false, and adds nothing, if other dirty data leaves no room. */
  public boolean write(FileId file, List<Piece> pieces) {
    if (dirtyBytes + Piece.bytes(pieces) > capacity) {
      return false;
    }
    pieces.forEach(piece -> put(file, piece, true));
    evict();
    return true;
  }

  /** Adds clean data that has been read, except where the cache already holds something newer. */
  public void fill(FileId file, List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece.length() <= capacity) {
        gaps(file, piece).forEach(gap -> put(file, gap, false));
        evict();
      }
    }
  }

  /** Adds a range without checking the capacity. */
  public void put(FileId file, Piece piece, boolean dirty) {
    CachedFile held =
        files.computeIfAbsent(file, _ -> new CachedFile(new Extents(), new Extents()));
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

  private void change(FileId file, CachedFile held, Runnable change) {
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
      byUse.addLast(new Block(file, block));
    }
  }

  /** Evicts clean blocks until the data fits. An SIO never evicts a common file. */
  private void evict() {
    List<Block> kept = new ArrayList<>(0);
    while (bytes > capacity && !byUse.isEmpty()) {
      Block block = byUse.removeFirst();
      if (keepsCommonFiles && block.file().isCommon()) {
        kept.add(block);
      } else {
        dropClean(block.file(), block.block() * blockBytes, (block.block() + 1) * blockBytes);
      }
    }
    kept.forEach(byUse::addLast);
  }

  /** Returns the cached parts of a range, and marks them as recently used. */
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

  /** Marks a range as clean, after it has reached the next layer. */
  public void markClean(FileId file, Piece range) {
    CachedFile held = held(file);
    change(file, held, () -> held.dirty().remove(range.offset(), range.end()));
    touch(file, range);
  }

  public void drop(FileId file, long from, long to) {
    CachedFile held = held(file);
    change(file, held, () -> held.dirty().remove(from, to));
    dropClean(file, from, to);
  }

  public void dropClean(FileId file, long from, long to) {
    CachedFile held = held(file);
    for (Piece range : clean(held, from, to)) {
      change(file, held, () -> held.all().remove(range.offset(), range.end()));
      for (long block = range.offset() / blockBytes; block * blockBytes < range.end(); block++) {
        if (held.all().within(block * blockBytes, (block + 1) * blockBytes).isEmpty()) {
          byUse.remove(new Block(file, block));
        }
      }
    }
  }

  private static List<Piece> clean(CachedFile held, long from, long to) {
    List<Piece> ranges = new ArrayList<>(2);
    held.all()
        .within(from, to)
        .forEach(range -> ranges.addAll(held.dirty().gaps(range.offset(), range.end())));
    return ranges;
  }

  /** Returns the contents in an order from which {@link #put} rebuilds the same cache. */
  public List<CacheState.Span> spans() {
    List<CacheState.Span> spans = new ArrayList<>();
    for (Block block : byUse) {
      for (Piece range :
          clean(held(block.file()), block.block() * blockBytes, (block.block() + 1) * blockBytes)) {
        boolean joins =
            !spans.isEmpty()
                && spans.getLast().file().equals(block.file())
                && spans.getLast().to() == range.offset();
        spans.add(
            new CacheState.Span(
                block.file(),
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
