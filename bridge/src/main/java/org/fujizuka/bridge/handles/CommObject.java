package org.fujizuka.bridge.handles;

import org.fujizuka.mpi.Comm;

/** What an {@code MPI_Comm} stands for. */
public final class CommObject extends MpiObject {
  public final Comm comm;

  public CommObject(Comm comm, ErrorHandler inherited) {
    this.comm = comm;
    errorHandler = inherited;
  }

  /** Makes a predefined communicator, whose errors are fatal. */
  public static CommObject named(Comm comm, String name) {
    CommObject object = new CommObject(comm, ErrorHandler.FATAL);
    object.name = name;
    return object;
  }
}
