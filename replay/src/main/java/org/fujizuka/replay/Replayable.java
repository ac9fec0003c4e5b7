package org.fujizuka.replay;

import org.fujizuka.mpi.internal.process.RankProgram;

/** The recorded calls of all ranks of a world, each of which replays its own. */
public interface Replayable extends RankProgram {
  /** The size of the world that it needs. */
  int ranks();

  @Override
  default boolean staysInModel() {
    return true;
  }

  /** The form in which it travels to workers, whose first byte tells its format. */
  byte[] bytes();
}
