package org.fujizuka.mpi.internal.collective;

import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's place in one of Open MPI's trees. The root's parent is {@link #NONE}. */
public record Tree(int parent, int[] children) {
  public static final int NONE = -1;

  /** A kind of tree, such as {@code Tree::binomial}, which gives a rank its place for any root. */
  @FunctionalInterface
  public interface Shape {
    Tree place(Team team, int root);
  }

  /** This rank's number when the root is counted as 0. The code calls it {@code v}. */
  public static int relative(Team team, int root) {
    return team.after(-root);
  }

  private static Tree rooted(Team team, int root, int parent, IntStream children) {
    int size = team.size();
    return new Tree(
        team.rank() == root ? NONE : (parent + root) % size,
        children.filter(child -> child < size).map(child -> (child + root) % size).toArray());
  }

  public static Tree flat(Team team, int root) {
    return rooted(team, root, 0, IntStream.range(1, team.rank() == root ? team.size() : 1));
  }

  public static Tree pipeline(Team team, int root) {
    int v = relative(team, root);
    return rooted(team, root, v - 1, IntStream.of(v + 1));
  }

  public static Tree chain(Team team, int root) {
    int v = relative(team, root);
    int chains = team.costs().chains();
    int others = team.size() - 1;
    int[] heads =
        IntStream.range(0, chains)
            .map(i -> 1 + others / chains * i + Math.min(i, others % chains))
            .toArray();
    return v == 0
        ? rooted(team, root, NONE, Arrays.stream(heads))
        : rooted(
            team,
            root,
            Arrays.binarySearch(heads, v) >= 0 ? 0 : v - 1,
            IntStream.of(v + 1).filter(next -> Arrays.binarySearch(heads, next) < 0));
  }

  public static Tree binary(Team team, int root) {
    int v = relative(team, root);
    int width = Integer.highestOneBit(v + 1);
    return rooted(
        team,
        root,
        v - (v + 1 - width < width / 2 ? width / 2 : width),
        IntStream.of(v + width, v + 2 * width));
  }

  public static Tree binomial(Team team, int root) {
    int v = relative(team, root);
    return rooted(
        team,
        root,
        v - Integer.highestOneBit(v),
        strides(Math.max(1, 2 * Integer.highestOneBit(v)), team.size()).map(stride -> v + stride));
  }

  /** Each subtree is a run of ranks, of at most {@link #span}. The nearest child comes first. */
  public static Tree inOrderBinomial(Team team, int root) {
    int v = relative(team, root);
    return rooted(
        team,
        root,
        v - Integer.lowestOneBit(v),
        strides(1, span(v, team.size())).map(stride -> v + stride));
  }

  /** The number of ranks in the in-order binomial subtree of {@code v}. */
  public static int span(int v, int size) {
    return v == 0 ? size : Math.min(Integer.lowestOneBit(v), size - v);
  }

  private static IntStream strides(int from, int below) {
    return IntStream.iterate(from, stride -> stride < below, stride -> 2 * stride);
  }

  /** Its root is the last rank, and each rank's first child has the higher ranks. */
  public static Tree inOrderBinary(Team team) {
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
