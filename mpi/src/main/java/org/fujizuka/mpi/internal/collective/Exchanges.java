package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline whose steps may be exchanges, each of which ends when both its transfers have. It is
 * one object, for the calls that the largest jobs repeat.
 */
public abstract class Exchanges implements Pipeline {
  protected final Team team;
  private Team.@Nullable Transfer sending;

  protected Exchanges(Team team) {
    this.team = team;
  }

  /** Begins the next step, and returns what to wait for, or null at the end. */
  protected abstract Team.@Nullable Transfer step();

  @Override
  public final Team.@Nullable Transfer advance() {
    Team.Transfer sent = sending;
    sending = null;
    return sent == null ? step() : sent;
  }

  /** Begins a {@link Team#exchanging}. The step must return the result. */
  protected final Team.Transfer exchange(
      Buffer sent, int destination, Buffer received, int source) {
    Team.Transfer receiving = team.irecv(received, source);
    sending = team.isend(sent, destination);
    return receiving;
  }
}
