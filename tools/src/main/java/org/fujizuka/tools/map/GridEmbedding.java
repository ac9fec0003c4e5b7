package org.fujizuka.tools.map;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.jobs.Shape;

/**
 * Lays a grid of ranks on a job's shape. Each length of the grid is cut into its prime factors, and
 * each factor is given to a dimension of the shape or to the inside of a node. Both sides count
 * like a snake, so that a step of the grid changes one digit by one.
 */
final class GridEmbedding {
  /** How many partners are looked at in all, over all tries. */
  private static final double WORK = 6e7;

  private static final int MOST_TRIES = 4_000;

  /**
   * One prime factor of a length of the grid, and the dimension that has it. 0 is the inside of a
   * node.
   */
  private record Digit(int axis, int base, int dimension) {}

  private final TrafficGrid grid;
  private final int[] room;
  private final SplittableRandom random = new SplittableRandom(1);

  private GridEmbedding(TrafficGrid grid, Slots berths) {
    this.grid = grid;
    room =
        IntStream.concat(IntStream.of(berths.perNode()), Arrays.stream(berths.shape().lengths()))
            .toArray();
  }

  /** The seat of each rank under the best of many random ways, if the grid fits at all. */
  static Optional<int[]> best(TrafficGrid grid, Traffic traffic, Slots berths) {
    GridEmbedding embedding = new GridEmbedding(grid, berths);
    long partners =
        IntStream.range(0, traffic.ranks()).mapToLong(rank -> traffic.partners(rank).length).sum();
    return Stream.generate(embedding::draw)
        .limit(MOST_TRIES)
        .flatMap(Optional::stream)
        .distinct()
        .limit(Math.max(64, (long) (WORK / partners)))
        .map(embedding::seats)
        .map(seats -> Map.entry(traffic.meanHops(berths, seats), seats))
        .min(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue);
  }

  private static List<Integer> factors(int length) {
    List<Integer> primes = new ArrayList<>();
    for (int rest = length, prime = 2; rest > 1; ) {
      if (rest % prime == 0) {
        primes.add(prime);
        rest /= prime;
      } else {
        prime++;
      }
    }
    return primes;
  }

  /**
   * The digits, the fastest first. A node takes its own from any axis, and then an axis mostly
   * keeps to one dimension.
   */
  private Optional<List<Digit>> draw() {
    int[] left = room.clone();
    List<Digit> loose = new ArrayList<>();
    for (int axis = 0; axis < grid.lengths().length; axis++) {
      for (int prime : factors(grid.lengths()[axis])) {
        loose.add(new Digit(axis, prime, 0));
      }
    }
    Collections.shuffle(loose, random);
    List<Digit> digits = new ArrayList<>();
    List<Digit> outside = new ArrayList<>();
    for (Digit digit : loose) {
      boolean inside = left[0] % digit.base() == 0;
      left[0] /= inside ? digit.base() : 1;
      (inside ? digits : outside).add(digit);
    }
    double[] turn = random.doubles(grid.lengths().length).toArray();
    outside.sort(Comparator.comparingDouble(digit -> turn[digit.axis()]));
    for (Digit digit : outside) {
      int last =
          digits.isEmpty() || digits.getLast().axis() != digit.axis()
              ? 0
              : digits.getLast().dimension();
      int[] fitting =
          IntStream.range(1, left.length).filter(each -> left[each] >= digit.base()).toArray();
      if (fitting.length == 0) {
        return Optional.empty();
      }
      int dimension =
          last > 0 && left[last] % digit.base() == 0
              ? last
              : fitting[random.nextInt(fitting.length)];
      left[dimension] /= digit.base();
      digits.add(new Digit(digit.axis(), digit.base(), dimension));
    }

    return Optional.of(digits);
  }

  private int[] seats(List<Digit> digits) {
    int[] seats = new int[grid.coordinates()[0].length];
    int[] rest = new int[grid.lengths().length];
    int[] place = new int[room.length];
    int[] values = new int[digits.size()];
    Shape all = new Shape(room);
    for (int rank = 0; rank < seats.length; rank++) {
      for (int axis = 0; axis < rest.length; axis++) {
        rest[axis] = grid.coordinates()[axis][rank];
      }
      for (int i = 0; i < values.length; i++) {
        Digit digit = digits.get(i);
        int plain = rest[digit.axis()] % digit.base();
        rest[digit.axis()] /= digit.base();
        values[i] = snaked(plain, digit.base(), rest[digit.axis()]);
      }
      Arrays.fill(place, 0);
      for (int i = values.length - 1; i >= 0; i--) {
        Digit digit = digits.get(i);
        place[digit.dimension()] =
            place[digit.dimension()] * digit.base()
                + snaked(values[i], digit.base(), place[digit.dimension()]);
      }
      seats[rank] = all.position(place);
    }
    return seats;
  }

  /** A digit runs backwards while the number above it is odd. */
  private static int snaked(int digit, int base, int above) {
    return above % 2 == 0 ? digit : base - 1 - digit;
  }
}
