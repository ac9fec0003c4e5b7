package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import org.fujizuka.mpi.Comm;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/**
 * Posted receives or unexpected messages, oldest first. Most searches end among the first few
 * entries. One that does not uses an index, so that no order of peers and tags is slow.
 */
final class MatchQueue<T extends MatchQueue.Entry<T>> {
  private static final int SEARCHED_IN_ORDER = 16;

  /** Something that matches in its context by peer and tag, either of which may be a wildcard. */
  abstract static class Entry<T> {
    final Context context;
    final int peer;
    final int tag;
    long age;
    boolean isQueued;
    @Nullable T older;
    @Nullable T newer;

    Entry(Context context, int peer, int tag) {
      this.context = context;
      this.peer = peer;
      this.tag = tag;
    }

    final boolean matches(long contextId, int otherPeer, int otherTag) {
      return (peer == otherPeer || peer == Comm.ANY_SOURCE || otherPeer == Comm.ANY_SOURCE)
          && (tag == otherTag || tag == Comm.ANY_TAG || otherTag == Comm.ANY_TAG)
          && context.id() == contextId;
    }
  }

  private @Nullable T oldest;
  private @Nullable T newest;
  private int size;
  private @Nullable MatchIndex<T> index;

  /** The number of entries of each peer. It is kept only from the first query on. */
  private @Nullable Int2IntOpenHashMap ofPeers;

  void add(T entry) {
    entry.older = newest;
    entry.isQueued = true;
    if (newest == null) {
      oldest = entry;
    } else {
      entry.age = newest.age + 1;
      newest.newer = entry;
    }
    newest = entry;
    size++;
    if (index != null) {
      index.add(entry);
    }
    if (ofPeers != null) {
      ofPeers.addTo(entry.peer, 1);
    }
  }

  int size() {
    return size;
  }

  /** Whether an entry has exactly this peer. A wildcard does not count. */
  boolean hasPeer(int peer) {
    return ofPeers().containsKey(peer);
  }

  /** How many different peers the entries have. */
  int peers() {
    return ofPeers().size();
  }

  private Int2IntOpenHashMap ofPeers() {
    if (ofPeers == null) {
      ofPeers = new Int2IntOpenHashMap(2);
      for (T each = oldest; each != null; each = each.newer) {
        ofPeers.addTo(each.peer, 1);
      }
    }
    return ofPeers;
  }

  /** The oldest entry, from which {@code newer} leads to the others. */
  @Nullable T oldest() {
    return oldest;
  }

  /** Removes and returns the oldest entry that matches, if any. */
  @Nullable T take(long context, int peer, int tag) {
    T found = peek(context, peer, tag);
    if (found != null) {
      remove(found);
    }
    return found;
  }

  @Nullable T peek(long context, int peer, int tag) {
    T entry = oldest;
    for (int seen = 0; entry != null && seen < SEARCHED_IN_ORDER; seen++) {
      if (entry.matches(context, peer, tag)) {
        return entry;
      }
      entry = entry.newer;
    }
    if (entry == null) {
      return null;
    }
    if (index == null) {
      index = new MatchIndex<>(this);
    }
    return index.oldest(context, peer, tag);
  }

  void remove(T entry) {
    if (entry.older == null) {
      oldest = entry.newer;
    } else {
      entry.older.newer = entry.newer;
    }
    if (entry.newer == null) {
      newest = entry.older;
    } else {
      entry.newer.older = entry.older;
    }
    entry.older = null;
    entry.newer = null;
    entry.isQueued = false;
    size--;
    if (index != null && index.isStaleAfterRemoval()) {
      index = null;
    }
    if (ofPeers != null && ofPeers.addTo(entry.peer, -1) == 1) {
      ofPeers.remove(entry.peer);
    }
  }
}
