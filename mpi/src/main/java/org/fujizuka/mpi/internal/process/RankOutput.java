package org.fujizuka.mpi.internal.process;

/**
 * Where ranks' {@code System.out} and {@code System.err} go. One rank's calls come from one thread.
 */
public interface RankOutput {
  void write(int rank, boolean error, byte[] bytes, int offset, int length);

  /** Called when ranks are spawned, with the first of them. */
  default void onSpawn(int firstRank) {}

  /** Forgets all that was written, because the launch starts again. */
  void discard();
}
