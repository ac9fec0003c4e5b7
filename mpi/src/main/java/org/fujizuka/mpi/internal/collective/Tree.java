package org.fujizuka.mpi.internal.collective;

import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's place in one of Open MPI's trees. The root's parent is {@link #NONE}. */
record Tree(int parent, int[] children) {
  static final int NONE = -1;
  private static final int CHAINS = 4;

  /** The team's rank when the root is counted as 0. */
  static int relative(Team team, int root) {
    return team.after(-root);
  }

  private static Tree rooted(Team team, int root, int parent, IntStream children) {
    int size = team.size();
    return new Tree(
        team.rank() == root ? NONE : (parent + root) % size,
        children.filter(child -> child < size).map(child -> (child + root) % size).toArray());
  }

  static Tree flat(Team team, int root) {
    return rooted(team, root, 0, IntStream.range(1, team.rank() == root ? team.size() : 1));
  }

  static Tree pipeline(Team team, int root) {
    int v = relative(team, root);
    return rooted(team, root, v - 1, IntStream.of(v + 1));
  }

  static Tree chain(Team team, int root) {
    int v = relative(team, root);
    int others = team.size() - 1;
    int[] heads =
        IntStream.range(0, CHAINS)
            .map(i -> 1 + others / CHAINS * i + Math.min(i, others % CHAINS))
            .toArray();
    return v == 0
        ? rooted(team, root, NONE, Arrays.stream(heads))
        : rooted(
            team,
            root,
            Arrays.binarySearch(heads, v) >= 0 ? 0 : v - 1,
            IntStream.of(v + 1).filter(next -> Arrays.binarySearch(heads, next) < 0));
  }

  static Tree binary(Team team, int root) {
    int v = relative(team, root);
    int width = Integer.highestOneBit(v + 1);
    return rooted(
        team,
        root,
        v - (v + 1 - width < width / 2 ? width / 2 : width),
        IntStream.of(v + width, v + 2 * width));
  }

  static Tree binomial(Team team, int root) {
    int v = relative(team, root);
    return rooted(
        team,
        root,
        v - Integer.highestOneBit(v),
        strides(Math.max(1, 2 * Integer.highestOneBit(v)), team.size()).map(stride -> v + stride));
  }

  /** Each subtree is a run of ranks, of at most {@link #span}. The nearest child comes first. */
  static Tree inOrderBinomial(Team team, int root) {
    int v = relative(team, root);
    return rooted(
        team,
        root,
        v - Integer.lowestOneBit(v),
        strides(1, span(v, team.size())).map(stride -> v + stride));
  }

  /** The ranks in an in-order binomial subtree. */
  static int span(int v, int size) {
    return v == 0 ? size : Math.min(Integer.lowestOneBit(v), size - v);
  }

  private static IntStream strides(int from, int below) {
    return IntStream.iterate(from, stride -> stride < below, stride -> 2 * stride);
  }

  /** Its root is the last rank, and each rank's first child has the higher ranks. */
  static Tree inOrderBinary(Team team) {
    int parent = NONE;
    for (int low = 0, top = team.size() - 1; ; ) {
      int middle = low + (top - low + 1) / 2;
      if (top == team.rank()) {
        IntStream first = middle < top ? IntStream.of(top - 1) : IntStream.empty();
        return new Tree(
            parent,
            IntStream.concat(first, middle > low ? IntStream.of(middle - 1) : IntStream.empty())
                .toArray());
      }
      parent = top;
      if (team.rank() < middle) {
        top = middle - 1;
      } else {
        low = middle;
        top--;
      }
    }
  }
}
