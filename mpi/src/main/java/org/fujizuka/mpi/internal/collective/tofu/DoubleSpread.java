package org.fujizuka.mpi.internal.collective.tofu;

import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.BruckAllgather;

/**
 * Puts to the ranks at +1, -1, +2, -2, and so on, with one in flight for each of the rank's share
 * of the node's TNIs. Inside one node the same order is {@code crp}.
 */
public final class DoubleSpread {
  private DoubleSpread() {}

  /** With equal blocks a rank has one address for all its peers, so an allgather spreads them. */
  public static Pipeline start(Team team, Operands operands) {
    team.registerBuffers();
    operands.copyOwnBlock(team);
    return BruckAllgather.start(team, Operands.of(addresses(team)))
        .followedBy(() -> spread(team, operands.parts(), operands.received(), 0));
  }

  /**
   * In the v form a rank has an address for each peer, so these need an all-to-all of their own.
   */
  public static Pipeline startV(Team team, Operands operands) {
    team.registerBuffers();
    operands.copyOwnBlock(team);
    return spread(team, addresses(team), addresses(team), 1)
        .followedBy(() -> spread(team, operands.parts(), operands.received(), 0));
  }

  /** Inside one node there are no buffers to register, and no addresses to exchange. */
  public static Pipeline inOneNode(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    return spread(team, operands.parts(), operands.received(), 0);
  }

  static Parts addresses(Team team) {
    return Parts.even(Buffer.ofSize((long) Long.BYTES * team.size()), team.size(), 1);
  }

  private static Pipeline spread(Team team, Parts sent, Parts received, int tag) {
    PrimitiveIterator.OfInt destinations = peers(team, sent, 1);
    PrimitiveIterator.OfInt sources = peers(team, received, -1);
    List<Pipeline> pipelines = new ArrayList<>();
    for (int tni : ownTnis(team)) {
      pipelines.add(
          () -> {
            if (!destinations.hasNext()) {
              return null;
            }
            int peer = destinations.nextInt();
            return team.deliver(sent.get(peer), peer, tag, tni);
          });
    }
    pipelines.add(
        () -> {
          if (!sources.hasNext()) {
            return null;
          }
          int peer = sources.nextInt();
          return team.expect(received.get(peer), peer, tag);
        });
    return team.interleaving(pipelines);
  }

  /** This rank's share of its node's TNIs. */
  static int[] ownTnis(Team team) {
    int share = Math.ceilDiv(team.tnis(), team.footprint().mostPerNode());
    int first = team.footprint().indexOnNode(team.rank()) * share;
    return IntStream.range(first, first + share).toArray();
  }

  /** The offset at a step from 1: +1, -1, +2, -2, and so on. */
  static int offset(int step) {
    return step % 2 == 1 ? (step + 1) / 2 : -step / 2;
  }

  private static PrimitiveIterator.OfInt peers(Team team, Parts blocks, int sign) {
    return IntStream.range(1, team.size())
        .map(step -> team.after(sign * offset(step)))
        .filter(peer -> blocks.offset(peer + 1) > blocks.offset(peer))
        .iterator();
  }
}
