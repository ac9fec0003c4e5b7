package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.group.Ids;
import org.jspecify.annotations.Nullable;

/**
 * An index of a long queue by context, peer and tag. A search with a wildcard needs buckets that
 * ignore that field, so each kind of search gets its own at its first use. A removed entry stays in
 * its bucket until a search reaches it.
 */
final class MatchIndex<T extends MatchQueue.Entry<T>> {
  // The bits of a kind of search, or of entry: which fields are wildcards.
  private static final int NO_PEER = 1;
  private static final int NO_TAG = 2;
  private static final int KINDS = 4;

  private final MatchQueue<T> queue;
  private final Long2ObjectMap<Deque<T>> buckets = new Long2ObjectOpenHashMap<>();
  private final boolean[] searched = new boolean[KINDS];
  private final boolean[] hasEntries = new boolean[KINDS];
  private int removed;

  MatchIndex(MatchQueue<T> queue) {
    this.queue = queue;
  }

  private static int kindOf(int peer, int tag) {
    return (peer == Comm.ANY_SOURCE ? NO_PEER : 0) | (tag == Comm.ANY_TAG ? NO_TAG : 0);
  }

  private static long key(int search, int wildcards, long context, int peer, int tag) {
    long fields =
        Receiver.key(
            (wildcards & NO_PEER) != 0 ? Comm.ANY_SOURCE : peer,
            (wildcards & NO_TAG) != 0 ? Comm.ANY_TAG : tag);
    return Ids.of(Ids.of(context, search), fields);
  }

  void add(T entry) {
    for (int search = 0; search < KINDS; search++) {
      if (searched[search]) {
        addToBucket(search, entry);
      }
    }
  }

  private void addToBucket(int search, T entry) {
    hasEntries[kindOf(entry.peer, entry.tag)] = true;
    buckets
        .computeIfAbsent(
            key(search, search, entry.context.id(), entry.peer, entry.tag),
            _ -> new ArrayDeque<>(1))
        .add(entry);
  }

  /** Counts a removal. Once most indexed entries are gone, it is cheaper to build a new index. */
  boolean isStaleAfterRemoval() {
    return ++removed > 2 * queue.size();
  }

  @Nullable T oldest(long context, int peer, int tag) {
    int search = kindOf(peer, tag);
    if (!searched[search]) {
      searched[search] = true;
      for (T each = queue.oldest(); each != null; each = each.newer) {
        addToBucket(search, each);
      }
    }
    T oldest = null;
    for (int kind = 0; kind < KINDS; kind++) {
      Deque<T> bucket =
          hasEntries[kind] ? buckets.get(key(search, search | kind, context, peer, tag)) : null;
      T found = bucket == null ? null : first(bucket, context, peer, tag);
      if (found != null && (oldest == null || found.age < oldest.age)) {
        oldest = found;
      }
    }
    return oldest;
  }

  /** A key is only a hash, so each entry is checked. */
  private @Nullable T first(Deque<T> bucket, long context, int peer, int tag) {
    while (!bucket.isEmpty() && !bucket.getFirst().isQueued) {
      bucket.removeFirst();
    }
    for (T entry : bucket) {
      if (entry.isQueued && entry.matches(context, peer, tag)) {
        return entry;
      }
    }
    return null;
  }
}
