package org.fujizuka.actors.statistics;

/** What a rank's time counts as in the job's result. */
public enum TimeUse {
  COMPUTE,
  /** All that is not one of the others. */
  MPI,
  IO,
  /** A sleep, or a wait for a child or a timer. */
  IDLE
}
