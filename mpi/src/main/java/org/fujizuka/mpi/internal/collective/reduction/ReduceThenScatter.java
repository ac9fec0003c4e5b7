package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** A reduce-scatter that reduces on rank 0, and then scatters by the plain form or the v form. */
public record ReduceThenScatter(Collective scatter) implements Algorithm.Body {
  @Override
  public Pipeline start(Team team, Operands operands) {
    Parts parts = operands.parts();
    // The receive buffer has room for one block only, so rank 0 needs another for the whole sum.
    team.hold(team.rank() == 0 ? parts.whole().bytes() : 0);
    return team.nested(Collective.REDUCE, Operands.of(parts.whole(), 0))
        .followedBy(() -> team.nested(scatter, Operands.of(parts.get(team.rank()), parts, 0)));
  }
}
