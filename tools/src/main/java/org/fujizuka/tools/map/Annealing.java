package org.fujizuka.tools.map;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Simulated annealing: a rank trades seats with one that sits beside a partner. The moves are
 * counted, not timed, so a job always gets the same map.
 */
final class Annealing {
  private static final int EMPTY = -1;
  private static final int STAGES = 100;

  /** How many partners are looked at, for each rank and at most in all. */
  private static final double WORK_PER_RANK = 1e5;

  private static final double MOST_WORK = 3e8;

  // Temperatures, in hops of all of an average rank's traffic.
  private static final double MOLTEN = 0.45;
  private static final double WARM = 0.08;
  private static final double FROZEN = 0.02;

  private final Traffic traffic;
  private final Slots berths;
  private final double hottest;
  private final int[] seats;
  private final int[] nodes;
  private final int[] occupants;
  private final SplittableRandom random = new SplittableRandom(1);

  private Annealing(Traffic traffic, Slots berths, int[] start, double hottest) {
    this.traffic = traffic;
    this.berths = berths;
    this.hottest = hottest;
    seats = start.clone();
    nodes = Arrays.stream(seats).map(berths::node).toArray();
    occupants = new int[berths.seats()];
    Arrays.fill(occupants, EMPTY);
    for (int rank = 0; rank < seats.length; rank++) {
      occupants[seats[rank]] = rank;
    }
  }

  /** Keeps the order that the start has. */
  static Annealing polish(Traffic traffic, Slots berths, int[] start) {
    return new Annealing(traffic, berths, start, WARM);
  }

  /** Forgets it. */
  static Annealing melt(Traffic traffic, Slots berths, int[] start) {
    return new Annealing(traffic, berths, start, MOLTEN);
  }

  /** Returns each rank's seat. */
  int[] run() {
    int[] talkers =
        IntStream.range(0, seats.length).filter(rank -> traffic.weighty(rank) > 0).toArray();
    double bytes =
        Arrays.stream(talkers)
            .mapToDouble(rank -> Arrays.stream(traffic.bytes(rank), 0, traffic.weighty(rank)).sum())
            .average()
            .orElseThrow();
    double partners = Arrays.stream(talkers).map(traffic::weighty).average().orElseThrow();
    long moves =
        (long) (Math.min(MOST_WORK, WORK_PER_RANK * talkers.length) / (2 + 2 * partners) / STAGES);
    for (int stage = 0; stage < STAGES; stage++) {
      double temperature = bytes * hottest * Math.pow(FROZEN / hottest, stage / (STAGES - 1.0));
      for (long move = 0; move < moves; move++) {
        tryMove(talkers[random.nextInt(talkers.length)], temperature);
      }
    }
    return seats;
  }

  private void tryMove(int rank, double temperature) {
    int to =
        berths.seatNear(
            seats[traffic.partners(rank)[random.nextInt(traffic.weighty(rank))]], random);
    int node = berths.node(to);
    int other = occupants[to];
    if (node == nodes[rank]) {
      return;
    }
    double loss = loss(rank, node, other) + (other == EMPTY ? 0 : loss(other, nodes[rank], rank));
    if (loss <= 0 || loss < temperature * random.nextExponential()) {
      occupants[seats[rank]] = other;
      if (other != EMPTY) {
        seats[other] = seats[rank];
        nodes[other] = nodes[rank];
      }
      occupants[to] = rank;
      seats[rank] = to;
      nodes[rank] = node;
    }
  }

  /**
   * The hops of bytes that a rank adds by going to a node. The way to the one that it trades with
   * stays as long.
   */
  private double loss(int rank, int node, int traded) {
    int[] partners = traffic.partners(rank);
    double[] bytes = traffic.bytes(rank);
    double loss = 0;
    for (int i = traffic.weighty(rank) - 1; i >= 0; i--) {
      if (partners[i] != traded) {
        int there = nodes[partners[i]];
        loss += bytes[i] * (berths.hops(node, there) - berths.hops(nodes[rank], there));
      }
    }
    return loss;
  }
}
