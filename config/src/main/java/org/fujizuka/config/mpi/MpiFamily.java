package org.fujizuka.config.mpi;

/** An MPI library. Each has the algorithms that are common to all, and some of its own. */
public enum MpiFamily {
  FUJITSU,
  MPICH
}
