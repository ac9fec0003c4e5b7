package org.fujizuka.mpi.internal.group;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.fujizuka.protocol.mpi.RankList;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each set of ranks once in a JVM, for as long as a rank uses it. It only saves memory and
 * work, so the threads that share it cannot affect the model.
 */
public final class MembersTable {
  private static final class Entry extends WeakReference<Members> {
    final long key;

    Entry(long key, Members members, ReferenceQueue<Members> queue) {
      super(members, queue);
      this.key = key;
    }
  }

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Members> unused = new ReferenceQueue<>();
  private final Geometry geometry;

  /** Entries are weak, so this reference keeps those that map to the empty set. */
  private final Members none;

  public MembersTable(Geometry geometry) {
    this.geometry = geometry;
    none = strided(0, 1, 0);
  }

  public Members strided(int first, int stride, int size) {
    return intern(new Members(first, stride, size, geometry));
  }

  /** Returns the members of a set from {@code first} on, at a stride. */
  public Members range(Members of, int first, int stride, int size) {
    return of.stride() != 0 || size == 0
        ? strided(size == 0 ? 0 : of.world(first), of.stride() * stride, size)
        : derived(
            Ids.of(Ids.of(Ids.of(of.id(), first), stride), size),
            () -> IntStream.range(0, size).map(i -> of.world(first + i * stride)).toArray());
  }

  public Members slice(RankList group, int offset, int size) {
    return derived(
        Ids.of(Ids.of(group.id(), offset), size),
        () -> Arrays.copyOfRange(group.ranks(), offset, offset + size));
  }

  /** The set in the order of its logical coordinates, if it fills a box of these lengths once. */
  public Optional<Members> inGridOrder(Members set, int[] lengths) {
    long key = Ids.of(Ids.of(set.id(), "grid".hashCode()), Ids.of(lengths));
    return Optional.of(derived(key, () -> geometry.inGridOrder(set, lengths)))
        .filter(ordered -> ordered.id() != none.id());
  }

  /** The members of a set that share a node with one of them. */
  public Members onNodeOf(Members set, int rank) {
    Footprint nodes = set.footprint();
    int node = nodes.nodeOf(rank);
    return byNode(set, node, nodes.ranksOn(node), index -> nodes.rankAt(node, index));
  }

  /** The first member of a set on each of its nodes. */
  public Members nodeLeaders(Members set) {
    Footprint nodes = set.footprint();
    return byNode(set, -1, nodes.nodes(), node -> nodes.rankAt(node, 0));
  }

  private Members byNode(Members set, int key, int size, IntUnaryOperator member) {
    return derived(
        Ids.of(Ids.of(set.id(), "level".hashCode()), key),
        () -> IntStream.range(0, size).map(member).map(set::world).toArray());
  }

  /** The set that {@code key} names. Its ranks are worked out only if no rank has it yet. */
  public Members derived(long key, Supplier<int[]> ranks) {
    Members known = find(key);
    return known != null ? known : keep(key, of(ranks.get()));
  }

  /** Returns the set of these ranks. It may keep the array, which must not change afterwards. */
  public Members of(int[] ranks) {
    int stride = ranks.length > 1 ? ranks[1] - ranks[0] : 1;
    return IntStream.range(1, ranks.length).allMatch(i -> ranks[i] - ranks[i - 1] == stride)
        ? strided(ranks.length == 0 ? 0 : ranks[0], stride, ranks.length)
        : intern(new Members(ranks, geometry));
  }

  private Members intern(Members made) {
    Members known = find(made.id());
    return known != null ? known : keep(made.id(), made);
  }

  private @Nullable Members find(long key) {
    Entry entry = entries.get(key);
    return entry == null ? null : entry.get();
  }

  private Members keep(long key, Members members) {
    while (unused.poll() instanceof Entry gone) {
      entries.remove(gone.key, gone);
    }
    entries.put(key, new Entry(key, members, unused));
    return members;
  }
}
