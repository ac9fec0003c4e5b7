package org.fujizuka.mpi.internal.collective;

import org.fujizuka.config.mpi.Collective;

/** The algorithms that are other collectives, one after another. */
final class Compositions {
  private Compositions() {}

  static void reduceThenBcast(Team team, Operands operands) {
    team.nest(Collective.REDUCE, Operands.of(operands.data(), 0));
    team.nest(Collective.BCAST, Operands.of(operands.data(), 0));
  }

  static void linearAllreduce(Team team, Operands operands) {
    LinearReduce.run(team, Operands.of(operands.data(), 0));
    TreeBcast.run(team, Operands.of(operands.data(), 0), Tree.flat(team, 0));
  }

  static void gatherThenBcast(Team team, Parts parts, Collective gather) {
    team.nest(gather, Operands.of(parts.get(team.rank()), parts, 0));
    team.nest(Collective.BCAST, Operands.of(parts.whole(), 0));
  }

  static void reduceThenScatter(Team team, Parts parts, Collective scatter) {
    team.nest(Collective.REDUCE, Operands.of(parts.whole(), 0));
    team.nest(scatter, Operands.of(parts.get(team.rank()), parts, 0));
  }

  static void scatterByBcast(Team team, Operands operands) {
    Parts all =
        team.rank() == operands.root()
            ? operands.parts()
            : operands.parts().over(team.scratch(operands.parts().whole().bytes()));
    team.nest(Collective.BCAST, Operands.of(all.whole(), operands.root()));
    team.copy(all.get(team.rank()), operands.data());
  }
}
