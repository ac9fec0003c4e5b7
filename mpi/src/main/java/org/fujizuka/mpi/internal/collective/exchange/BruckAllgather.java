package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Rotation;
import org.fujizuka.mpi.internal.collective.Team;

/** A rank sends all the blocks that it has to the rank 1, 2, 4, and so on behind it. */
public final class BruckAllgather {
  private BruckAllgather() {}

  public static Pipeline start(Team team, Operands operands) {
    return gather(team, operands.parts(), false);
  }

  /** The v form makes a type for each step, block by block. The plain one has only a count. */
  public static Pipeline startV(Team team, Operands operands) {
    return gather(team, operands.parts(), true);
  }

  private static Pipeline gather(Team team, Parts parts, boolean blockByBlock) {
    Buffer rotated = team.scratch(parts.whole().bytes());
    team.copy(parts.get(team.rank()), rotated.slice(0, span(team, parts, 1)));
    return Pipeline.doubling(
            team.size(),
            distance -> {
              int blocks = Math.min(distance, team.size() - distance);
              long held = span(team, parts, distance);
              if (blockByBlock) {
                team.spend(team.costs().typePs());
                team.handleBlocks(2L * blocks);
              }
              return team.exchanging(
                  rotated.slice(0, span(team, parts, blocks)),
                  team.after(-distance),
                  rotated.slice(held, span(team, parts, distance + blocks) - held),
                  team.after(distance));
            })
        .then(() -> rotateBack(team, rotated, parts));
  }

  private static void rotateBack(Team team, Buffer rotated, Parts parts) {
    if (team.rank() > 0) {
      // The library rotates in the receive buffer, and so moves the first blocks twice.
      long shifted = span(team, parts, team.size() - team.rank());
      team.stream(shifted, team.costs().memory().copyingPs(shifted));
    }
    Rotation.back(team, rotated, parts);
  }

  /** The bytes of so many blocks, starting with this rank's own. */
  private static long span(Team team, Parts parts, int blocks) {
    int end = team.rank() + blocks;
    return parts.offset(Math.min(end, team.size()))
        - parts.offset(team.rank())
        + parts.offset(Math.max(0, end - team.size()));
  }
}
