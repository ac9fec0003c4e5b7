package org.fujizuka.mpi;

import java.util.List;
import org.fujizuka.mpi.internal.data.BlockList;

/** One buffer for each rank: the counts, displacements and types of the v and w collectives. */
public interface Blocks {
  /** {@code MPI_IN_PLACE}, for what an all-to-all sends. */
  Blocks IN_PLACE = new BlockList.Even(Buffer.IN_PLACE, 1);

  /** The number of blocks. */
  int count();

  Buffer get(int index);

  /** Parts of one buffer. Counts and displacements are in its elements. */
  static Blocks of(Buffer whole, int[] counts, int[] displacements) {
    return new BlockList.Displaced(whole, counts, displacements);
  }

  /** Any buffers, each with a type of its own. */
  static Blocks of(Buffer... blocks) {
    return new BlockList.Separate(List.of(blocks));
  }

  /** So many equal parts of one buffer. It takes no memory for each. */
  static Blocks even(Buffer whole, int count) {
    return new BlockList.Even(whole, count);
  }
}
