package org.fujizuka.mpi;

/** A call that MPI does not allow. Uncaught, it fails the job. */
public final class MpiException extends RuntimeException {
  public MpiException(String message) {
    super(message);
  }
}
