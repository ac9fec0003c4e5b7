package org.fujizuka.tools.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Chance;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.junit.jupiter.api.Test;

/** The search alone, on traffic that the tests make up. */
class PlacementSearchTest {
  private static Job job(String... words) {
    Findings findings = new Findings();
    PjsubOptions options = new PjsubOptions(Machine.standard(), findings);
    options.add(List.of(words), 0);
    return Job.submit(Machine.standard(), options, Path.of(""), Chance.DEFAULT, findings);
  }

  /** A halo exchange on a periodic grid, whose blocks are dealt to the ranks at random. */
  private static Traffic shuffledHalo(int... lengths) {
    int ranks = Arrays.stream(lengths).reduce(1, (product, length) -> product * length);
    List<Integer> owners = IntStream.range(0, ranks).boxed().collect(Collectors.toList());
    Collections.shuffle(owners, new Random(1));
    return Traffic.of(
        ranks,
        pairs -> {
          for (int block = 0; block < ranks; block++) {
            int stride = 1;
            for (int length : lengths) {
              int here = block / stride % length;
              int next = block + ((here + 1) % length - here) * stride;
              pairs.visit(owners.get(block), owners.get(next), 1_000_000);
              stride *= length;
            }
            // Light traffic with rank 0, as from MPI_Init, must not hide the grid.
            pairs.visit(owners.get(block), 0, 1);
          }
        });
  }

  /** The example of docs/tuning.md. */
  @Test
  void heavyPartnersComeToShareANode() {
    Traffic traffic =
        Traffic.of(
            4,
            pairs -> {
              pairs.visit(0, 2, 3_000_000);
              pairs.visit(1, 3, 3_000_000);
              pairs.visit(0, 1, 1_000_000);
              pairs.visit(2, 3, 1_000_000);
            });
    ProposedPlacement found =
        ProposedPlacement.search(job("-L", "node=2:torus", "--mpi", "proc=4"), traffic);
    assertThat(found.hopsBefore()).isEqualTo((3 + 3) / 8.0);
    assertThat(found.hopsAfter()).isEqualTo((1 + 1) / 8.0);
    assertThat(found.hostfile()).isIn("(0)\n(1)\n(0)\n(1)\n", "(1)\n(0)\n(1)\n(0)\n");
    assertThat(found.parameters(Path.of("map"))).isEqualTo("rank-map-bynode,rank-map-hostfile=map");
  }

  @Test
  void aGridIsRecognisedUnderAnyNumbering() {
    assertThat(TrafficGrid.find(shuffledHalo(3, 5, 6)))
        .singleElement()
        .satisfies(grid -> assertThat(grid.lengths()).containsExactlyInAnyOrder(3, 5, 6));
  }

  @Test
  void aStarIsNoGrid() {
    Traffic star =
        Traffic.of(6, pairs -> IntStream.range(1, 6).forEach(rank -> pairs.visit(0, rank, 1_000)));
    assertThat(TrafficGrid.find(star)).isEmpty();
  }

  @Test
  void aShuffledGridOfTheJobsShapeGetsOneHopAByte() {
    ProposedPlacement found =
        ProposedPlacement.search(job("-L", "node=4x6x4:torus"), shuffledHalo(4, 6, 4));
    assertThat(found.hopsBefore()).isGreaterThan(2);
    assertThat(found.hopsAfter()).isBetween(1.0, 1.0001);
    assertThat(found.hostfile().lines()).hasSize(4 * 6 * 4).doesNotHaveDuplicates();
  }

  @Test
  void aRingInItsOwnOrderCannotBeImproved() {
    Traffic ring =
        Traffic.of(
            12, pairs -> IntStream.range(0, 12).forEach(i -> pairs.visit(i, (i + 1) % 12, 1_000)));
    ProposedPlacement found = ProposedPlacement.search(job("-L", "node=12:torus"), ring);
    assertThat(found.hopsBefore()).isEqualTo(1);
    assertThat(found.isShorter()).isFalse();
  }

  @Test
  void annealingJoinsPairsThatFormNoGridAndDoesSoTheSameWayEveryTime() {
    Traffic halves =
        Traffic.of(12, pairs -> IntStream.range(0, 6).forEach(i -> pairs.visit(i, i + 6, 1_000)));
    Job job = job("-L", "node=6:torus", "--mpi", "proc=12");
    ProposedPlacement found = ProposedPlacement.search(job, halves);
    assertThat(found.hopsBefore()).isGreaterThanOrEqualTo(1);
    assertThat(found.hopsAfter()).isZero();
    assertThat(ProposedPlacement.search(job, halves).hostfile()).isEqualTo(found.hostfile());
  }
}
