package org.fujizuka.mpi.internal.collective.rooted;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Team;

/** A scatter that broadcasts all the blocks, of which each rank keeps its own. */
public final class BcastScatter {
  private BcastScatter() {}

  public static void run(Team team, Operands operands) {
    Parts all =
        team.rank() == operands.root()
            ? operands.parts()
            : operands.parts().over(team.scratch(operands.parts().whole().bytes()));
    team.nest(Collective.BCAST, Operands.of(all.whole(), operands.root()));
    team.copy(all.get(team.rank()), operands.data());
  }
}
