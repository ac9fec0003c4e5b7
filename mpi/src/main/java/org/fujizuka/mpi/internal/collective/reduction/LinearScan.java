package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;

/** The prefix passes from each rank to the next. */
public final class LinearScan {
  private LinearScan() {}

  public static void inclusive(Team team, Operands operands) {
    run(team, operands.data(), false);
  }

  public static void exclusive(Team team, Operands operands) {
    run(team, operands.data(), true);
  }

  private static void run(Team team, Buffer data, boolean exclusive) {
    Buffer prefix = team.scratch(data.bytes());
    if (team.rank() > 0) {
      team.recv(prefix, team.rank() - 1);
      team.combine(prefix, data);
    }
    if (team.rank() + 1 < team.size()) {
      team.send(data, team.rank() + 1);
    }
    if (exclusive) {
      Packing.copy(prefix, data);
    }
  }
}
