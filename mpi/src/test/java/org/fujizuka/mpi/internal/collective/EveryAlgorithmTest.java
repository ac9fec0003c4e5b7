package org.fujizuka.mpi.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.mpi.internal.data.Packing;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every declared algorithm, and so a new one too, on communicators of many shapes. */
class EveryAlgorithmTest {
  /** Jobs as NODES/RANKS. Between them they meet every requirement that an algorithm has. */
  private static final List<String> JOBS =
      List.of(
          "1/1",
          "2/2",
          "3/3",
          "4/4",
          "5/5",
          "7/7",
          "8/8",
          "13/13",
          "1/5",
          "3/9",
          "4/7",
          "2x2x2/16",
          "3x3x4/36");

  /** The library's rules choose the algorithms of nested collectives. */
  private static final List<MemoryWorld> ON_FUGAKU = worlds(Machine.standard());

  private static final List<MemoryWorld> ON_ANGARA = worlds(Machine.preset("angara"));

  /** One call, and the size of its segments. */
  private record Trial(MemoryWorld world, Example example, long segmentBytes) {
    boolean suits(Algorithm algorithm) {
      Team team = world.team(0, example.elements());
      Operands operands = example.role(0).operands();
      return algorithm.unmet(team, operands) == null
          && algorithm.inEffect(team, operands).equals(algorithm);
    }

    @Override
    public String toString() {
      return example
          + " on "
          + world.members.footprint().nodes()
          + " nodes, in segments of "
          + segmentBytes;
    }
  }

  private static List<MemoryWorld> worlds(Machine machine) {
    return JOBS.stream()
        .map(job -> job.split("/", -1))
        .map(job -> new MemoryWorld(machine, job[0], Integer.parseInt(job[1])))
        .toList();
  }

  static Stream<Algorithm> algorithms() {
    return Arrays.stream(Collective.values()).flatMap(each -> Algorithms.ALL.of(each).stream());
  }

  private static List<Trial> trials(Algorithm algorithm) {
    Collective collective = algorithm.collective();
    Elements usual = Example.reduces(collective) ? Elements.SUMS : Elements.BYTES;
    List<Trial> trials = new ArrayList<>();
    for (MemoryWorld world : algorithm.origin() == Algorithm.Origin.MPICH ? ON_ANGARA : ON_FUGAKU) {
      int size = world.size();
      int last = collective.isRooted() ? size - 1 : 0;
      trials.add(new Trial(world, new Example(collective, size, 0, 1, usual), 0));
      trials.add(new Trial(world, new Example(collective, size, last, 37, usual), 64));
      trials.add(new Trial(world, new Example(collective, size, last / 2, 5, usual), 0));
      if (Example.reduces(collective)) {
        trials.add(
            new Trial(world, new Example(collective, size, last / 2, 37, Elements.ORDERED), 64));
      }
    }
    return trials;
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void itGivesMpisResultWithinItsScratchSpaceWhereverItApplies(Algorithm algorithm) {
    List<Trial> trials =
        trials(algorithm).stream().filter(trial -> trial.suits(algorithm)).toList();
    assertThat(trials)
        .as("calls that meet the requirements of %s; add one to JOBS", algorithm)
        .isNotEmpty();

    double mostOfBound = 0;
    for (Trial trial : trials) {
      try {
        mostOfBound = Math.max(mostOfBound, check(algorithm, trial));
      } catch (AssertionError | RuntimeException wrong) {
        throw new AssertionError(
            algorithm + " fails for " + trial + ": " + wrong.getMessage(), wrong);
      }
    }
    if (!algorithm.scratch().equals(ScratchBound.NONE)) {
      assertThat(mostOfBound)
          .as("the share of its declared scratch space that %s uses", algorithm)
          .isGreaterThan(0.5);
    }
  }

  @ParameterizedTest
  @EnumSource(Collective.class)
  void theFirstAlgorithmOfACollectiveAppliesToEveryCall(Collective collective) {
    assertThat(Algorithms.ALL.of(collective).getFirst().requirements()).isEmpty();
  }

  /** Returns the largest share of the declared scratch space that a rank has used. */
  private static double check(Algorithm algorithm, Trial trial) {
    MemoryWorld world = trial.world();
    Example example = trial.example();
    List<Example.Role> roles = IntStream.range(0, world.size()).mapToObj(example::role).toList();
    long[] held = new long[world.size()];

    world.run(
        example.elements(),
        team -> {
          team.complete(
              algorithm
                  .body()
                  .start(team, roles.get(team.rank()).operands().inSegments(trial.segmentBytes())));
          held[team.rank()] = team.mostHeldBytes();
        });

    double mostOfBound = 0;
    for (int rank = 0; rank < world.size(); rank++) {
      Example.Role role = roles.get(rank);
      assertThat(Packing.read(role.result()))
          .as("rank %d's result", rank)
          .isEqualTo(Packing.read(Buffer.of(role.expected())));
      if (algorithm.collective() == Collective.BARRIER) {
        assertThat(world.rank(rank).reachedFrom.cardinality())
            .as("the ranks that rank %d has waited for", rank)
            .isEqualTo(world.size());
      }
      long bound =
          bound(
              algorithm.scratch(),
              world.team(rank, example.elements()),
              role.operands(),
              trial.segmentBytes());
      assertThat(held[rank])
          .as("rank %d's scratch space; declare it with scratch()", rank)
          .isLessThanOrEqualTo(bound);
      mostOfBound = Math.max(mostOfBound, held[rank] / (double) Math.max(1, bound));
    }
    return mostOfBound;
  }

  private static long bound(
      ScratchBound declared, Team team, Operands operands, long segmentBytes) {
    Parts shares =
        operands.parts().whole().bytes() > 0
            ? operands.parts()
            : Parts.even(operands.data(), team.size(), team.elementBytes());
    long share =
        IntStream.range(0, shares.count()).mapToLong(at -> shares.get(at).bytes()).max().orElse(0);
    return declared.wholes() * shares.whole().bytes()
        + declared.shares() * share
        + declared.segments() * Segments.of(team, operands.data(), segmentBytes).bytes()
        + (long) declared.bytesPerRank() * team.size();
  }
}
