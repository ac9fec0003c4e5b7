package org.fujizuka.mpi.internal.collective.tofu;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.BruckAllgather;
import org.fujizuka.mpi.internal.collective.exchange.BruckBarrier;
import org.fujizuka.mpi.internal.group.Box;

/**
 * {@code blacc3d} and {@code blacc6d}: puts in rounds. In a round all nodes use the same offsets,
 * in opposite pairs, and a barrier keeps the rounds from colliding. An offset is a number whose
 * digits are the steps along the axes.
 */
public final class TorusAlltoall {
  private final Team team;
  private final Operands operands;
  private final Box box;
  private final int nodes;
  private final int[] tnis;

  private TorusAlltoall(Team team, Operands operands, Axes axes) {
    this.team = team;
    this.operands = operands;
    box = axes.box(team.footprint());
    nodes = team.footprint().nodes();
    tnis = DoubleSpread.ownTnis(team);
  }

  /** The ranks first learn each other's addresses. */
  private Pipeline inRounds(int rounds, IntFunction<Pipeline> round) {
    team.registerBuffers();
    operands.copyOwnBlock(team);
    return BruckAllgather.start(team, Operands.of(DoubleSpread.addresses(team)))
        .followedBy(() -> Pipeline.repeat(0, rounds, round));
  }

  /**
   * An offset goes with the one that is half way round every axis from it. The two have the same
   * hops together in every round, so no link is busier than the others along its axis.
   */
  public static Pipeline inBalancedRounds(Team team, Operands operands) {
    TorusAlltoall all = new TorusAlltoall(team, operands, Axes.LOGICAL);
    return all.inRounds(
        all.nodes,
        offset -> {
          int[] round =
              IntStream.of(
                      offset,
                      all.turned(offset, -1, false),
                      all.turned(offset, 1, true),
                      all.turned(offset, -1, true))
                  .distinct()
                  .toArray();
          return IntStream.of(round).min().orElseThrow() == offset
              ? all.exchange(round)
              : Pipeline.ended();
        });
  }

  /** Each round has an offset for each TNI, and mixes short and long ones. */
  public static Pipeline inMixedRounds(Team team, Operands operands) {
    TorusAlltoall all = new TorusAlltoall(team, operands, Axes.PHYSICAL);
    long stride = mixingStride(all.nodes);
    int width = team.tnis();
    return all.inRounds(
        Math.ceilDiv(all.nodes, width),
        round ->
            all.exchange(
                IntStream.range(round * width, Math.min(all.nodes, (round + 1) * width))
                    .map(step -> Math.floorMod(DoubleSpread.offset(step) * stride, all.nodes))
                    .toArray()));
  }

  private Pipeline exchange(int[] offsets) {
    List<Team.Transfer> round = new ArrayList<>();
    for (int step = 0; step < offsets.length; step++) {
      int ahead = shifted(offsets[step], 1);
      int behind = shifted(offsets[step], -1);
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
    return Pipeline.of(round).followedBy(() -> new BruckBarrier(team, Operands.NONE));
  }

  /** A stride that visits each offset once. */
  private static int mixingStride(int nodes) {
    int goldenSection = (int) (nodes * (Math.sqrt(5) - 1) / 2);
    return IntStream.iterate(goldenSection, stride -> stride + 1)
        .filter(
            stride ->
                BigInteger.valueOf(stride).gcd(BigInteger.valueOf(nodes)).equals(BigInteger.ONE))
        .findFirst()
        .orElseThrow();
  }

  /** An offset with this sign, and then perhaps half way round every axis. */
  private int turned(int offset, int sign, boolean halfWay) {
    int result = 0;
    for (int axis = 0, unit = 1; axis < box.axes(); unit *= box.length(axis++)) {
      int length = box.length(axis);
      result += unit * Math.floorMod(sign * (offset / unit) + (halfWay ? length / 2 : 0), length);
    }
    return result;
  }

  private int shifted(int offset, int sign) {
    int node = team.footprint().nodeOf(team.rank());
    for (int axis = 0, rest = offset; axis < box.axes(); rest /= box.length(axis++)) {
      node = box.moved(node, axis, sign * (rest % box.length(axis)));
    }
    return node;
  }
}
