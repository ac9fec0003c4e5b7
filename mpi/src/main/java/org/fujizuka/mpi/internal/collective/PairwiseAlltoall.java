package org.fujizuka.mpi.internal.collective;

/** Sends to each rank ahead in turn, and receives from the one as far behind. */
final class PairwiseAlltoall {
  private PairwiseAlltoall() {}

  static void run(Team team, Operands operands) {
    for (int step = 1; step < team.size(); step++) {
      team.exchange(
          operands.parts().get(team.after(step)),
          team.after(step),
          operands.received().get(team.after(-step)),
          team.after(-step));
    }
  }
}
