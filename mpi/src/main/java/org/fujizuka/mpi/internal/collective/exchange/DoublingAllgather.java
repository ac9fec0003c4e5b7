package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;

/** Exchanges all that a rank has with rank XOR 1, 2, 4, and so on. For a power of two. */
public final class DoublingAllgather {
  private DoublingAllgather() {}

  public static Pipeline start(Team team, Operands operands) {
    return spread(team, operands.parts(), team.rank());
  }

  /** This rank starts with the block {@code own}, and the next rank with the next. */
  public static Pipeline spread(Team team, Parts blocks, int own) {
    return Pipeline.doubling(
        team.size(),
        bit -> {
          int partner = team.after((own ^ bit) - own);
          int held = own & -bit;
          int coming = (own ^ bit) & -bit;
          return team.exchanging(
              blocks.range(held, held + bit), partner, blocks.range(coming, coming + bit), partner);
        });
  }
}
