package org.fujizuka.tools.placement;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Improves a placement by simulated annealing. A move swaps a rank with the occupant of a slot near
 * one of its partners. The number of moves and the seed are fixed, so a job always gets the same
 * map.
 */
final class Annealing {
  private static final int EMPTY = -1;
  private static final int STAGES = 100;

  /** The budget of the search, in partners looked at: so many for each rank, up to a limit. */
  private static final double WORK_PER_RANK = 1e5;

  private static final double MOST_WORK = 3e8;

  // At temperature 1, a typical accepted move sends all bytes of an average rank one hop further.
  private static final double HIGH_TEMPERATURE = 0.45;
  private static final double LOW_TEMPERATURE = 0.08;
  private static final double FINAL_TEMPERATURE = 0.02;

  private final Traffic traffic;
  private final Slots slots;
  private final double firstTemperature;
  private final int[] slotOfRank;
  private final int[] nodeOfRank;
  private final int[] rankOfSlot;
  private final SplittableRandom random = new SplittableRandom(1);

  private Annealing(Traffic traffic, Slots slots, int[] start, double firstTemperature) {
    this.traffic = traffic;
    this.slots = slots;
    this.firstTemperature = firstTemperature;
    slotOfRank = start.clone();
    nodeOfRank = Arrays.stream(slotOfRank).map(slots::node).toArray();
    rankOfSlot = new int[slots.count()];
    Arrays.fill(rankOfSlot, EMPTY);
    for (int rank = 0; rank < slotOfRank.length; rank++) {
      rankOfSlot[slotOfRank[rank]] = rank;
    }
  }

  /** Starts cool, so that the structure of the starting placement survives. */
  static Annealing refining(Traffic traffic, Slots slots, int[] start) {
    return new Annealing(traffic, slots, start, LOW_TEMPERATURE);
  }

  /** Starts hot, so that the search can leave the starting placement behind. */
  static Annealing exploring(Traffic traffic, Slots slots, int[] start) {
    return new Annealing(traffic, slots, start, HIGH_TEMPERATURE);
  }

  /** Returns each rank's slot. */
  int[] run() {
    int[] senders =
        IntStream.range(0, slotOfRank.length)
            .filter(rank -> traffic.heavyPartners(rank) > 0)
            .toArray();
    double bytes =
        Arrays.stream(senders)
            .mapToDouble(
                rank -> Arrays.stream(traffic.bytes(rank), 0, traffic.heavyPartners(rank)).sum())
            .average()
            .orElseThrow();
    double partners = Arrays.stream(senders).map(traffic::heavyPartners).average().orElseThrow();
    long moves =
        (long) (Math.min(MOST_WORK, WORK_PER_RANK * senders.length) / (2 + 2 * partners) / STAGES);
    for (int stage = 0; stage < STAGES; stage++) {
      double temperature =
          bytes
              * firstTemperature
              * Math.pow(FINAL_TEMPERATURE / firstTemperature, stage / (STAGES - 1.0));
      for (long move = 0; move < moves; move++) {
        tryMove(senders[random.nextInt(senders.length)], temperature);
      }
    }
    return slotOfRank;
  }

  private void tryMove(int rank, double temperature) {
    int to =
        slots.slotNear(
            slotOfRank[traffic.partners(rank)[random.nextInt(traffic.heavyPartners(rank))]],
            random);
    int node = slots.node(to);
    int other = rankOfSlot[to];
    if (node == nodeOfRank[rank]) {
      return;
    }
    double addedCost =
        addedCost(rank, node, other)
            + (other == EMPTY ? 0 : addedCost(other, nodeOfRank[rank], rank));
    if (addedCost <= 0 || addedCost < temperature * random.nextExponential()) {
      rankOfSlot[slotOfRank[rank]] = other;
      if (other != EMPTY) {
        slotOfRank[other] = slotOfRank[rank];
        nodeOfRank[other] = nodeOfRank[rank];
      }
      rankOfSlot[to] = rank;
      slotOfRank[rank] = to;
      nodeOfRank[rank] = node;
    }
  }

  /**
   * The bytes times hops that a rank adds by moving to a node. The rank that it swaps with is left
   * out, since their distance does not change.
   */
  private double addedCost(int rank, int node, int swapped) {
    int[] partners = traffic.partners(rank);
    double[] bytes = traffic.bytes(rank);
    double addedCost = 0;
    for (int i = traffic.heavyPartners(rank) - 1; i >= 0; i--) {
      if (partners[i] != swapped) {
        int there = nodeOfRank[partners[i]];
        addedCost += bytes[i] * (slots.hops(node, there) - slots.hops(nodeOfRank[rank], there));
      }
    }
    return addedCost;
  }
}
