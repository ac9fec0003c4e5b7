package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;

/** Exchanges a running total with rank XOR 1, 2, 4, and so on, and keeps what came from below. */
public final class DoublingScan {
  private DoublingScan() {}

  public static Pipeline inclusive(Team team, Operands operands) {
    return start(team, operands.data(), false);
  }

  public static Pipeline exclusive(Team team, Operands operands) {
    return start(team, operands.data(), true);
  }

  private static Pipeline start(Team team, Buffer data, boolean exclusive) {
    Buffer total = team.scratch(data.bytes());
    Buffer inbox = team.scratch(data.bytes());
    team.copy(data, total);
    return Pipeline.doubling(
        team.size(),
        bit -> {
          int partner = team.rank() ^ bit;
          if (partner >= team.size()) {
            return Pipeline.ended();
          }
          return team.exchanging(total, partner, inbox, partner)
              .then(
                  () -> {
                    if (partner > team.rank()) {
                      team.combine(total, inbox);
                      Packing.copy(inbox, total);
                      return;
                    }
                    team.combine(inbox, total);
                    if (exclusive && bit == Integer.lowestOneBit(team.rank())) {
                      team.copy(inbox, data);
                    } else {
                      team.combine(inbox, data);
                    }
                  });
        });
  }
}
