package org.fujizuka.mpi;

/** A file call that would fail on Fugaku. Uncaught, it fails the job. */
public final class StorageException extends RuntimeException {
  private final String error;

  public StorageException(String error, String message) {
    super(message);
    this.error = error;
  }

  /** The POSIX name of the cause, such as {@code ENOSPC}. */
  public String error() {
    return error;
  }
}
