package org.fujizuka.tools.placement;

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
import org.fujizuka.jobs.allocation.Shape;

/**
 * Lays a grid of ranks on a job's shape. Each length of the grid is cut into its prime factors, and
 * each factor is given to a dimension of the shape or to the inside of a node. Both the grid and
 * the shape are counted in a reflected (Gray) code, so a step on the grid changes one digit by one.
 */
final class GridEmbedding {
  /** The budget of the search, in partners looked at over all tries. */
  private static final double WORK = 6e7;

  private static final int MOST_TRIES = 4_000;

  /**
   * One prime factor of a length of the grid, and the dimension of the shape that it is given to.
   * Dimension 0 is the inside of a node.
   */
  private record Digit(int axis, int base, int dimension) {}

  private final TrafficGrid grid;
  private final int[] capacities;
  private final SplittableRandom random = new SplittableRandom(1);

  private GridEmbedding(TrafficGrid grid, Slots slots) {
    this.grid = grid;
    capacities =
        IntStream.concat(IntStream.of(slots.perNode()), Arrays.stream(slots.shape().lengths()))
            .toArray();
  }

  /**
   * The slot of each rank in the best of many random embeddings; empty if the grid does not fit.
   */
  static Optional<int[]> best(TrafficGrid grid, Traffic traffic, Slots slots) {
    GridEmbedding embedding = new GridEmbedding(grid, slots);
    long partners =
        IntStream.range(0, traffic.ranks()).mapToLong(rank -> traffic.partners(rank).length).sum();
    return Stream.generate(embedding::randomDigits)
        .limit(MOST_TRIES)
        .flatMap(Optional::stream)
        .distinct()
        .limit(Math.max(64, (long) (WORK / partners)))
        .map(embedding::slotsOf)
        .map(slotOfRank -> Map.entry(traffic.meanHops(slots, slotOfRank), slotOfRank))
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
   * Draws a random embedding as its digits, the fastest first. The inside of a node is filled
   * first, from any axes. After that an axis stays in one dimension while it fits there.
   */
  private Optional<List<Digit>> randomDigits() {
    int[] left = capacities.clone();
    List<Digit> unassigned = new ArrayList<>();
    for (int axis = 0; axis < grid.lengths().length; axis++) {
      for (int prime : factors(grid.lengths()[axis])) {
        unassigned.add(new Digit(axis, prime, 0));
      }
    }
    Collections.shuffle(unassigned, random);
    List<Digit> digits = new ArrayList<>();
    List<Digit> outside = new ArrayList<>();
    for (Digit digit : unassigned) {
      boolean inside = left[0] % digit.base() == 0;
      left[0] /= inside ? digit.base() : 1;
      (inside ? digits : outside).add(digit);
    }
    double[] axisOrder = random.doubles(grid.lengths().length).toArray();
    outside.sort(Comparator.comparingDouble(digit -> axisOrder[digit.axis()]));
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

  private int[] slotsOf(List<Digit> digits) {
    int[] slotOfRank = new int[grid.coordinates()[0].length];
    int[] rest = new int[grid.lengths().length];
    int[] place = new int[capacities.length];
    int[] values = new int[digits.size()];
    Shape all = new Shape(capacities);
    for (int rank = 0; rank < slotOfRank.length; rank++) {
      for (int axis = 0; axis < rest.length; axis++) {
        rest[axis] = grid.coordinates()[axis][rank];
      }
      for (int i = 0; i < values.length; i++) {
        Digit digit = digits.get(i);
        int plain = rest[digit.axis()] % digit.base();
        rest[digit.axis()] /= digit.base();
        values[i] = reflected(plain, digit.base(), rest[digit.axis()]);
      }
      Arrays.fill(place, 0);
      for (int i = values.length - 1; i >= 0; i--) {
        Digit digit = digits.get(i);
        place[digit.dimension()] =
            place[digit.dimension()] * digit.base()
                + reflected(values[i], digit.base(), place[digit.dimension()]);
      }
      slotOfRank[rank] = all.position(place);
    }
    return slotOfRank;
  }

  /** A digit runs backwards while the number above it is odd. */
  private static int reflected(int digit, int base, int above) {
    return above % 2 == 0 ? digit : base - 1 - digit;
  }
}
