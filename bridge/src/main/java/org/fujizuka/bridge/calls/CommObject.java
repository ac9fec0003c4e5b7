package org.fujizuka.bridge.calls;

import org.fujizuka.mpi.Comm;

/** What an {@code MPI_Comm} stands for. */
final class CommObject extends Attributed {
  final Comm comm;

  CommObject(Comm comm, ErrorHandler inherited) {
    this.comm = comm;
    errorHandler = inherited;
  }
}
