package org.fujizuka.protocol.recording;

/** What a rank spends its time on. All the rest is the MPI library's own work. */
public enum Activity {
  COMPUTATION,
  WAITING,
  IO
}
