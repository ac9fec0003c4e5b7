package org.fujizuka.mpi;

import java.util.List;

/** One buffer for each rank: the counts, displacements and types of the v and w collectives. */
public interface Blocks {
  /** {@code MPI_IN_PLACE}, for what an all-to-all sends. */
  Blocks IN_PLACE = Providers.DATA.evenBlocks(Buffer.IN_PLACE, 1);

  /** The number of blocks. */
  int count();

  Buffer get(int index);

  /** Parts of one buffer. Counts and displacements are in its elements. */
  static Blocks of(Buffer whole, int[] counts, int[] displacements) {
    return Providers.DATA.displacedBlocks(whole, counts, displacements);
  }

  /** Any buffers, each with a type of its own. */
  static Blocks of(Buffer... blocks) {
    return Providers.DATA.separateBlocks(List.of(blocks));
  }

  /** So many equal parts of one buffer. It takes no memory for each. */
  static Blocks even(Buffer whole, int count) {
    return Providers.DATA.evenBlocks(whole, count);
  }
}
