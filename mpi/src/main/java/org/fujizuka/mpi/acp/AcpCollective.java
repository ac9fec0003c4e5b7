package org.fujizuka.mpi.acp;

/**
 * A persistent collective. In each round every member calls {@link #ready}, and the master {@link
 * #start}. Only {@link #await} blocks.
 */
public interface AcpCollective {
  /** This member's buffers may be used, and it leaves them alone until the round is complete. */
  void ready();

  /** Lets the master's thread issue the list once all members are ready. */
  void start();

  /** Whether the round is complete. It reads a local flag. */
  boolean test();

  void await();

  /** Releases the buffers and the list after the current round. */
  void free();
}
