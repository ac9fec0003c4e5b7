package org.fujizuka.mpi;

/** The message that a receive took, or that a send gave. */
public interface Status {
  int source();

  int tag();

  long bytes();
}
