package org.fujizuka.mpi.internal.collective.reduction;

import java.util.function.IntFunction;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Each block goes once round the ring, and every rank on its way combines its own part into it. */
public final class RingReduceScatter {
  private RingReduceScatter() {}

  public static Pipeline start(Team team, Operands operands) {
    // The receive buffer has room for one block only, so the sums need another.
    team.hold(operands.parts().whole().bytes());
    return circulate(team, operands.parts()::get, 0);
  }

  /** Leaves each rank with the finished block that is {@code ahead} places after its own. */
  static Pipeline circulate(Team team, IntFunction<Buffer> blocks, int ahead) {
    return Pipeline.repeat(
        1,
        team.size(),
        step -> {
          Buffer block = blocks.apply(team.after(ahead - step - 1));
          // The library allocates its inbox once, so only the first step gets pages.
          team.spend(step > 1 ? 0 : team.costs().memory().allocatingPs(block.bytes()));
          team.hold(block.bytes());
          Buffer inbox = team.staging(block.bytes());
          return team.exchanging(
                  blocks.apply(team.after(ahead - step)), team.after(1), inbox, team.after(-1))
              .then(
                  () -> {
                    team.combine(inbox, block);
                    team.release(inbox);
                  });
        });
  }
}
