package org.fujizuka.mpi.internal.collective.reduction;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;

/** The prefix passes from each rank to the next. */
public final class LinearScan {
  private LinearScan() {}

  public static Pipeline inclusive(Team team, Operands operands) {
    return start(team, operands.data(), false);
  }

  public static Pipeline exclusive(Team team, Operands operands) {
    return start(team, operands.data(), true);
  }

  private static Pipeline start(Team team, Buffer data, boolean exclusive) {
    int rank = team.rank();
    Buffer prefix = team.scratch(data.bytes());
    Pipeline passing =
        Pipeline.onlyIf(
                rank > 0,
                () -> team.receiving(prefix, rank - 1).then(() -> team.combine(prefix, data)))
            .followedBy(
                () -> rank + 1 < team.size() ? team.sending(data, rank + 1) : Pipeline.ended());
    return exclusive ? passing.then(() -> Packing.copy(prefix, data)) : passing;
  }
}
