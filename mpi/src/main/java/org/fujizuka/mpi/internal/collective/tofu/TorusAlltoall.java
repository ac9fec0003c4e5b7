package org.fujizuka.mpi.internal.collective.tofu;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.BruckAllgather;
import org.fujizuka.mpi.internal.collective.exchange.BruckBarrier;
import org.fujizuka.mpi.internal.group.Box;

/**
 * {@code blacc3d} and {@code blacc6d}: puts in rounds. In a round all nodes use the same offsets,
 * one for each TNI and in opposite pairs, and a barrier keeps the rounds from colliding.
 */
public record TorusAlltoall(Axes axes) implements Algorithm.Body {
  @Override
  public void run(Team team, Operands operands) {
    team.registerBuffers();
    operands.copyOwnBlock(team);
    BruckAllgather.run(team, Operands.of(DoubleSpread.addresses(team)));
    Box box = axes.box(team.footprint());
    int nodes = team.footprint().nodes();
    int[] tnis = DoubleSpread.ownTnis(team);
    int stride = mixingStride(nodes);
    for (int first = 0; first < nodes; first += team.tnis()) {
      List<Team.Transfer> round = new ArrayList<>();
      for (int step = first; step < Math.min(nodes, first + team.tnis()); step++) {
        int offset = Math.floorMod((long) DoubleSpread.offset(step) * stride, nodes);
        int ahead = shifted(team, box, offset, 1);
        int behind = shifted(team, box, offset, -1);
        for (int index = 0; index < team.footprint().mostPerNode(); index++) {
          int destination = team.footprint().rankAt(ahead, index);
          int source = team.footprint().rankAt(behind, index);
          if (destination != team.rank()) {
            round.add(
                team.put(
                    operands.parts().get(destination), destination, 0, tnis[step % tnis.length]));
            round.add(team.expect(operands.received().get(source), source, 0));
          }
        }
      }
      round.forEach(team::await);
      BruckBarrier.run(team, Operands.NONE);
    }
  }

  /** A stride that visits each offset once, and mixes short and long ones in every round. */
  private static int mixingStride(int nodes) {
    int goldenSection = (int) (nodes * (Math.sqrt(5) - 1) / 2);
    return IntStream.iterate(goldenSection, stride -> stride + 1)
        .filter(
            stride ->
                BigInteger.valueOf(stride).gcd(BigInteger.valueOf(nodes)).equals(BigInteger.ONE))
        .findFirst()
        .orElseThrow();
  }

  private static int shifted(Team team, Box box, int offset, int sign) {
    int node = team.footprint().nodeOf(team.rank());
    for (int axis = 0, rest = offset; axis < box.axes(); rest /= box.length(axis++)) {
      node = box.moved(node, axis, sign * (rest % box.length(axis)));
    }
    return node;
  }
}
