package org.fujizuka.mpi.internal.data;

import java.util.List;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;

/** The forms in which a program gives {@link Blocks}. */
public sealed interface BlockList extends Blocks {
  /** Equal parts of one buffer. */
  record Even(Buffer whole, int count) implements BlockList {
    public Even {
      if (count < 1 || whole.count() % count != 0) {
        throw new MpiException(
            "a buffer of "
                + whole.count()
                + " elements cannot be cut into "
                + count
                + " equal blocks (MPI_ERR_COUNT). Give it as many elements for each rank");
      }
    }

    @Override
    public Buffer get(int index) {
      long each = whole.count() / count;
      return whole.elements(index * each, each);
    }
  }

  /** Parts of one buffer, anywhere in it. */
  record Displaced(Buffer whole, int[] counts, int[] displacements) implements BlockList {
    public Displaced {
      if (counts.length != displacements.length) {
        throw new MpiException(
            "there are "
                + counts.length
                + " counts and "
                + displacements.length
                + " displacements (MPI_ERR_ARG). Give one of each for each rank");
      }
    }

    @Override
    public int count() {
      return counts.length;
    }

    @Override
    public Buffer get(int index) {
      if (counts[index] < 0
          || displacements[index] < 0
          || (long) displacements[index] + counts[index] > whole.count()) {
        throw new MpiException(
            "block "
                + index
                + ", of "
                + counts[index]
                + " elements from "
                + displacements[index]
                + ", lies outside the buffer of "
                + whole.count()
                + " (MPI_ERR_BUFFER). Correct it, or pass a larger buffer");
      }
      return whole.elements(displacements[index], counts[index]);
    }
  }

  /** Unrelated buffers. */
  record Separate(List<Buffer> blocks) implements BlockList {
    @Override
    public int count() {
      return blocks.size();
    }

    @Override
    public Buffer get(int index) {
      return blocks.get(index);
    }
  }
}
