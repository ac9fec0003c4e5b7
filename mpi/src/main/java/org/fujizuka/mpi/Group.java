package org.fujizuka.mpi;

/** An ordered set of processes. Immutable; there is nothing to free. */
public interface Group {
  int size();

  /** The caller's rank in it, or {@link Comm#UNDEFINED}. */
  int rank();

  /** {@code MPI_Group_translate_ranks} for one rank: its rank in the other, or undefined. */
  int translate(int rank, Group other);

  Comm.Likeness compare(Group other);

  Group include(int... ranks);

  Group exclude(int... ranks);

  /** {@code MPI_Group_range_incl} for one range. {@code last} is included if the stride hits it. */
  Group range(int first, int last, int stride);

  Group union(Group other);

  Group intersection(Group other);

  Group difference(Group other);
}
