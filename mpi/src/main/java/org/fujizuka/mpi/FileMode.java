package org.fujizuka.mpi;

/** How a file is opened. Every file can be read. */
public enum FileMode {
  WRITE,
  /** Makes it if it does not exist. This and the next three imply {@link #WRITE}. */
  CREATE,
  /** Makes it, and fails if it exists. */
  CREATE_NEW,
  TRUNCATE,
  /** Every write goes to the end. Not for an {@link MpiFile}. */
  APPEND,
  /** {@code O_DIRECT}: past the node's cache, and on the second layer past the SIO's too. */
  DIRECT
}
