package org.fujizuka.bridge.calls;

import org.fujizuka.mpi.Comm;

/** What an {@code MPI_Comm} stands for. */
final class CommObject extends Attributed {
  final Comm comm;

  CommObject(Comm comm, ErrorHandler inherited) {
    this.comm = comm;
    errorHandler = inherited;
  }

  /** Makes a predefined communicator, whose errors are fatal. */
  static CommObject named(Comm comm, String name) {
    CommObject object = new CommObject(comm, ErrorHandler.FATAL);
    object.name = name;
    return object;
  }
}
