package org.fujizuka.mpi.internal.group;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of the launch's ranks: a start and a stride, or else an array. Immutable, and
 * shared by all ranks of a JVM through {@link MembersTable}.
 */
public final class Members {
  public static final int ABSENT = -1;

  private final long id;
  private final int size;
  private final int first;
  private final int stride;
  private final int @Nullable [] ranks;
  private final Geometry geometry;
  private volatile @Nullable Int2IntMap places;
  private volatile @Nullable Footprint footprint;

  Members(int first, int stride, int size, Geometry geometry) {
    this.size = size;
    this.first = size == 0 ? 0 : first;
    this.stride = size <= 1 ? 1 : stride;
    this.geometry = geometry;
    ranks = null;
    id = Ids.of(Ids.of(size, this.first), this.stride);
  }

  /** The ranks must not be evenly spaced, so that equal sets always have the same form. */
  Members(int[] ranks, Geometry geometry) {
    this.ranks = ranks;
    this.geometry = geometry;
    size = ranks.length;
    first = ranks[0];
    stride = 0;
    id = Ids.of(ranks);
  }

  /** A hash that is equal for the same ranks in the same order. */
  public long id() {
    return id;
  }

  public int size() {
    return size;
  }

  /** The rank in the launch of a member. */
  public int world(int rank) {
    return ranks == null ? first + rank * stride : ranks[rank];
  }

  public IntStream stream() {
    return IntStream.range(0, size).map(this::world);
  }

  /** The step from one member to the next, or 0 if that varies. */
  int stride() {
    return stride;
  }

  /** The member that a rank of the launch is, or {@link #ABSENT}. */
  public int rankOf(int world) {
    if (ranks == null) {
      int rank = (world - first) / stride;
      return rank >= 0 && rank < size && world(rank) == world ? rank : ABSENT;
    }
    Int2IntMap index = places;
    if (index == null) {
      index = new Int2IntOpenHashMap(size);
      for (int rank = 0; rank < size; rank++) {
        index.put(ranks[rank], rank);
      }
      places = index;
    }
    return index.getOrDefault(world, ABSENT);
  }

  public boolean contains(int world) {
    return rankOf(world) != ABSENT;
  }

  public Footprint footprint() {
    Footprint known = footprint;
    if (known == null) {
      known = new Footprint(this, geometry);
      footprint = known;
    }
    return known;
  }
}
