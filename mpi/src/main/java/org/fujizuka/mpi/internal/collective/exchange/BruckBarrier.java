package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Exchanges;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.jspecify.annotations.Nullable;

/** Sends to the rank 1, 2, 4, and so on ahead, and receives from the rank as far behind. */
public final class BruckBarrier extends Exchanges {
  private final Buffer nothing;
  private int nextDistance = 1;

  public BruckBarrier(Team team, Operands operands) {
    super(team);
    nothing = operands.data();
  }

  @Override
  protected Team.@Nullable Transfer step() {
    int distance = nextDistance;
    nextDistance *= 2;
    return distance < team.size()
        ? exchange(nothing, team.after(distance), nothing, team.after(-distance))
        : null;
  }
}
