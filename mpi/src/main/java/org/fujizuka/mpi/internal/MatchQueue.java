package org.fujizuka.mpi.internal;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import org.fujizuka.mpi.Comm;
import org.jspecify.annotations.Nullable;

/**
 * Posted receives or unexpected messages, oldest first. A short queue is searched in order; a long
 * one gets an index by peer, so that a gather from every rank stays linear.
 */
final class MatchQueue<T extends MatchQueue.Entry<T>> {
  private static final int INDEX_FROM = 32;

  /** Something that matches by peer and tag, either of which may be a wildcard. */
  abstract static class Entry<T> {
    final int peer;
    final int tag;
    long age;
    @Nullable T older;
    @Nullable T newer;

    Entry(int peer, int tag) {
      this.peer = peer;
      this.tag = tag;
    }

    /** The library's own tags lie below the wildcard, which does not match them. */
    final boolean matches(int otherPeer, int otherTag) {
      return (peer == otherPeer || peer == Comm.ANY_SOURCE || otherPeer == Comm.ANY_SOURCE)
          && (tag == otherTag || Math.min(tag, otherTag) == Comm.ANY_TAG);
    }
  }

  private @Nullable T oldest;
  private @Nullable T newest;
  private int size;
  private @Nullable Int2ObjectMap<Deque<T>> byPeer;

  void add(T entry) {
    entry.older = newest;
    if (newest == null) {
      oldest = entry;
    } else {
      entry.age = newest.age + 1;
      newest.newer = entry;
    }
    newest = entry;
    size++;
    if (byPeer != null) {
      index(byPeer, entry);
    } else if (size > INDEX_FROM) {
      byPeer = new Int2ObjectOpenHashMap<>();
      for (T each = oldest; each != null; each = each.newer) {
        index(byPeer, each);
      }
    }
  }

  private void index(Int2ObjectMap<Deque<T>> index, T entry) {
    index.computeIfAbsent(entry.peer, _ -> new ArrayDeque<>(1)).add(entry);
  }

  /** Removes and returns the oldest entry that matches, if any. */
  @Nullable T take(int peer, int tag) {
    T found = oldest;
    if (byPeer == null || peer == Comm.ANY_SOURCE) {
      while (found != null && !found.matches(peer, tag)) {
        found = found.newer;
      }
    } else {
      T named = first(byPeer.get(peer), peer, tag);
      T wildcard = first(byPeer.get(Comm.ANY_SOURCE), peer, tag);
      found = named == null || (wildcard != null && wildcard.age < named.age) ? wildcard : named;
    }
    if (found != null) {
      remove(found);
    }
    return found;
  }

  private @Nullable T first(@Nullable Deque<T> entries, int peer, int tag) {
    if (entries != null) {
      for (T entry : entries) {
        if (entry.matches(peer, tag)) {
          return entry;
        }
      }
    }
    return null;
  }

  private void remove(T entry) {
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
    if (--size == 0) {
      byPeer = null;
    } else if (byPeer != null) {
      byPeer.get(entry.peer).remove(entry);
    }
  }
}
