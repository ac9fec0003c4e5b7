package org.fujizuka.protocol.recording;

/** What a rank spends its time on. All the rest is the MPI library's own work. */
public enum Activity {
  COMPUTATION,
  WAITING,
  IO,
  /** A sleep, or a wait for a child or a timer. */
  IDLE
}
