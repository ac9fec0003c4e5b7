package org.fujizuka.protocol.mpi;

import org.jspecify.annotations.Nullable;

/**
 * What keeps messages apart: a communicator's own traffic, or one collective call on it. A message
 * matches only a receive with the same {@code id}.
 *
 * @param group the ranks of a group, if the message carries one
 */
public record Context(long id, Use use, @Nullable CollectiveCall call, @Nullable RankList group) {
  /** Who sends in a context. */
  public enum Use {
    PROGRAM,
    /** A program, which claims that the receive has been posted. */
    READY_SEND,
    /** Fujitsu's persistent requests, which move outside MPI calls. */
    EXTENDED,
    LIBRARY
  }

  public static Context of(long id, Use use) {
    return new Context(id, use, null, null);
  }
}
