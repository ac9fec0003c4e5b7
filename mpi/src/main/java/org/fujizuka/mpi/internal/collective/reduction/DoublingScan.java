package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;

/** Exchanges a running total with rank XOR 1, 2, 4, and so on, and keeps what came from below. */
public final class DoublingScan {
  private DoublingScan() {}

  public static void inclusive(Team team, Operands operands) {
    run(team, operands.data(), false);
  }

  public static void exclusive(Team team, Operands operands) {
    run(team, operands.data(), true);
  }

  private static void run(Team team, Buffer data, boolean exclusive) {
    Buffer total = team.scratch(data.bytes());
    Buffer inbox = team.scratch(data.bytes());
    team.copy(data, total);
    boolean empty = exclusive;
    for (int bit = 1; bit < team.size(); bit *= 2) {
      int partner = team.rank() ^ bit;
      if (partner >= team.size()) {
        continue;
      }
      team.exchange(total, partner, inbox, partner);
      if (partner > team.rank()) {
        team.combine(total, inbox);
        Packing.copy(inbox, total);
        continue;
      }
      team.combine(inbox, total);
      if (empty) {
        team.copy(inbox, data);
      } else {
        team.combine(inbox, data);
      }
      empty = false;
    }
  }
}
