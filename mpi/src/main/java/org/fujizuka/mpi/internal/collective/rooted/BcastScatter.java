package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** A scatter that broadcasts all the blocks, of which each rank keeps its own. */
public final class BcastScatter {
  private BcastScatter() {}

  public static Pipeline start(Team team, Operands operands) {
    Parts all =
        team.rank() == operands.root()
            ? operands.parts()
            : operands.parts().over(team.scratch(operands.parts().whole().bytes()));
    return team.nested(Collective.BCAST, Operands.of(all.whole(), operands.root()))
        .then(() -> team.copy(all.get(team.rank()), operands.data()));
  }
}
