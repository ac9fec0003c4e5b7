package org.fujizuka.config.mpi;

import java.util.List;

/**
 * The names of the collective algorithms, against which a user's MCA values and selection rules are
 * checked. The algorithms are declared in the MPI library, a later module, so a caller passes its
 * {@code Algorithms.ALL}.
 */
public interface AlgorithmNames {
  /** Accepts every name. It is for input that has been checked before, such as a preset. */
  AlgorithmNames UNCHECKED =
      new AlgorithmNames() {
        @Override
        public boolean has(MpiFamily family, Collective collective, String word) {
          return true;
        }

        @Override
        public List<String> names(MpiFamily family, Collective collective) {
          return List.of();
        }
      };

  /** Whether a word is the name, a short name or the number of one of a library's algorithms. */
  boolean has(MpiFamily family, Collective collective, String word);

  /** The names to offer a user whose word is not one. */
  List<String> names(MpiFamily family, Collective collective);
}
