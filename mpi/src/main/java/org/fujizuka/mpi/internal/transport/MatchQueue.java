package org.fujizuka.mpi.internal.transport;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.fujizuka.mpi.Comm;
import org.fujizuka.protocol.Context;
import org.jspecify.annotations.Nullable;

/**
 * Posted receives or unexpected messages, oldest first. A short queue is searched in order; a long
 * one gets an index by peer, so that a gather from every rank stays linear.
 */
final class MatchQueue<T extends MatchQueue.Entry<T>> {
  private static final int INDEX_FROM = 32;

  /** Something that matches in its context by peer and tag, either of which may be a wildcard. */
  abstract static class Entry<T> {
    final Context context;
    final int peer;
    final int tag;
    long age;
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

  int size() {
    return size;
  }

  /** Whether an entry has this very peer. */
  boolean names(int peer) {
    if (byPeer != null) {
      return byPeer.containsKey(peer);
    }
    T found = oldest;
    while (found != null && found.peer != peer) {
      found = found.newer;
    }
    return found != null;
  }

  /** How many different peers the entries have. */
  int peers() {
    return byPeer != null
        ? byPeer.size()
        : size <= 1
            ? size
            : (int)
                Stream.iterate(requireNonNull(oldest), each -> requireNonNull(each.newer))
                    .limit(size)
                    .mapToInt(each -> each.peer)
                    .distinct()
                    .count();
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
    if (byPeer == null || peer == Comm.ANY_SOURCE) {
      T found = oldest;
      while (found != null && !found.matches(context, peer, tag)) {
        found = found.newer;
      }
      return found;
    }
    T named = first(byPeer.get(peer), context, peer, tag);
    T wildcard = first(byPeer.get(Comm.ANY_SOURCE), context, peer, tag);
    return named == null || (wildcard != null && wildcard.age < named.age) ? wildcard : named;
  }

  private @Nullable T first(@Nullable Deque<T> entries, long context, int peer, int tag) {
    if (entries != null) {
      for (T entry : entries) {
        if (entry.matches(context, peer, tag)) {
          return entry;
        }
      }
    }
    return null;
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
    if (--size == 0) {
      byPeer = null;
    } else if (byPeer != null) {
      Deque<T> ofPeer = byPeer.get(entry.peer);
      ofPeer.remove(entry);
      if (ofPeer.isEmpty()) {
        byPeer.remove(entry.peer);
      }
    }
  }
}
