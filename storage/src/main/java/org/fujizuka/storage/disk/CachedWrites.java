package org.fujizuka.storage.disk;

import java.util.HashMap;
import java.util.Map;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.Extents;

/**
 * The ranges of a file that nodes have written and not flushed. On Fugaku, other nodes may not see
 * them yet.
 */
final class CachedWrites {
  private final Extents all = new Extents();
  private final Map<Integer, Extents> byNode = new HashMap<>(2);

  void add(int node, Piece range) {
    all.put(range);
    byNode.computeIfAbsent(node, _ -> new Extents()).put(range);
  }

  void flush(int node) {
    Extents own = byNode.remove(node);
    if (own != null) {
      own.all().forEach(range -> all.remove(range.offset(), range.end()));
    }
  }

  boolean isHiddenFrom(int node, Piece range) {
    Extents own = byNode.getOrDefault(node, new Extents());
    return Piece.bytes(all.within(range.offset(), range.end()))
        > Piece.bytes(own.within(range.offset(), range.end()));
  }
}
