package org.fujizuka.mpi;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** {@code MPI_Dims_create}. */
final class Dimensions {
  private Dimensions() {}

  /** As in Open MPI: each prime factor, the largest first, goes to the shortest side. */
  static int[] fill(int ranks, int[] lengths) {
    double fixed =
        Arrays.stream(lengths)
            .filter(length -> length != 0)
            .asDoubleStream()
            .reduce(1, (a, b) -> a * b);
    int[] sides = Arrays.stream(lengths).filter(length -> length == 0).map(_ -> 1).toArray();
    if (ranks < 1
        || Arrays.stream(lengths).anyMatch(length -> length < 0)
        || ranks % fixed != 0
        || (sides.length == 0 && fixed != ranks)) {
      throw new MpiException(
          "MPI_Dims_create: "
              + ranks
              + " ranks do not fill a grid of "
              + Arrays.toString(lengths)
              + " (MPI_ERR_DIMS). Give lengths that divide them, and 0 for the rest");
    }
    IntArrayList factors = new IntArrayList();
    int rest = (int) (ranks / fixed);
    for (int factor = 2; rest > 1; factor = (long) factor * factor > rest ? rest : factor + 1) {
      for (; rest % factor == 0; rest /= factor) {
        factors.push(factor);
      }
    }
    while (!factors.isEmpty()) {
      sides[0] *= factors.popInt();
      Arrays.sort(sides);
    }
    int[] filled = lengths.clone();
    for (int axis = 0, next = sides.length; axis < filled.length; axis++) {
      filled[axis] = filled[axis] == 0 ? sides[--next] : filled[axis];
    }
    return filled;
  }
}
