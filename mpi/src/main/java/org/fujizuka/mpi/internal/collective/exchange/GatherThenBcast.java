package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** An allgather that gathers on rank 0, by the plain form or the v form, and then broadcasts. */
public record GatherThenBcast(Collective gather) implements Algorithm.Body {
  @Override
  public Pipeline start(Team team, Operands operands) {
    Parts parts = operands.parts();
    return team.nested(gather, Operands.of(parts.get(team.rank()), parts, 0))
        .followedBy(() -> team.nested(Collective.BCAST, Operands.of(parts.whole(), 0)));
  }
}
