package org.fujizuka.tools.report.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.cluster.Program;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.mpi.Buffer;
import org.junit.jupiter.api.Test;

/** What the report's sections of text and tables say about small jobs. */
class SectionsTest {
  private static final Scenario TWELVE = Scenario.onNodes("12:torus");

  /**
   * Runs a job, and returns one section of its report, with a line for each heading, paragraph and
   * row. A row's cells are joined by " | ". There are no lines if the page lacks that section.
   */
  private static List<String> lines(String title, Scenario scenario, Program program) {
    RecordedJob job = recorded(scenario, program);
    return Stream.of(Sections.FIRST, Sections.LAST)
        .flatMap(some -> Sections.of(job, some).stream())
        .filter(section -> section.title().equals(title))
        .flatMap(section -> lines(section).stream())
        .toList();
  }

  private static RecordedJob recorded(Scenario scenario, Program program) {
    return ReportedJob.of(scenario.recorded().run(program), "").recorded().orElseThrow();
  }

  private static List<String> causes(Scenario scenario, Program program) {
    return Causes.of(recorded(scenario, program)).stream()
        .map(cause -> cause.title() + ". " + cause.text())
        .toList();
  }

  private static List<String> lines(Section section) {
    return section.blocks().stream()
        .flatMap(
            block ->
                block.texts().stream()
                    .map(row -> String.join(block.kind() == Section.Kind.TABLE ? " | " : "", row)))
        .toList();
  }

  @Test
  void aJobThatOnlyComputesEvenlyHasNoOtherCause() {
    assertThat(causes(TWELVE, mpi -> mpi.compute(1)))
        .singleElement()
        .asString()
        .startsWith("Computation. It takes 1.00 s, 100 %");
  }

  @Test
  void aFaultHasARowWithItsCallsAndItsCount() {
    Program leaks = mpi -> mpi.world().irecv(Buffer.ofSize(8), 0, 0);
    assertThat(lines("Faults in the program", TWELVE, leaks))
        .hasSize(2)
        .last()
        .asString()
        .matches(
            "leaked-request \\| rank 0's MPI_Irecv at SectionsTest.java:\\d+ \\| 12 \\| 12 \\| it"
                + " leaked .*");
  }

  @Test
  void theSlowestRankIsNamedWhenOthersWaitForIt() {
    Program uneven =
        mpi -> {
          mpi.compute(mpi.world().rank() == 5 ? 13 : 1);
          mpi.world().barrier();
        };
    // The mean is (13 + 11 x 1) / 12 = 2 s.
    assertThat(causes(TWELVE, uneven).getFirst())
        .startsWith("Load imbalance")
        .contains("Rank 5, on node", "computes for 13.00 s, and the mean rank for 2.00 s.");
  }

  @Test
  void farPartnersAreABadMapAndTheBusiestLinkIsNamed() {
    Program halfWayRound =
        mpi -> {
          int peer = (mpi.world().rank() + 48) % 96;
          Buffer data = Buffer.ofSize(50_000_000);
          mpi.awaitAll(mpi.world().irecv(data, peer, 0), mpi.world().isend(data, peer, 0));
        };
    // Ranks 48 apart lie half-way round the torus of length 8.
    assertThat(causes(Scenario.onNodes("2x6x8:torus"), halfWayRound).getFirst())
        .startsWith("A bad rank map")
        .contains("MPI_Waitall", "The busiest link is 0x");
  }

  @Test
  void idleNodesAreCounted() {
    assertThat(causes(Scenario.onNodes("3x1x1:torus"), mpi -> mpi.compute(1)))
        .anyMatch(line -> line.endsWith("The job is charged for 12 nodes, and has ranks on 3."));
  }

  @Test
  void aNearlyFullNodeIsNamed() {
    assertThat(causes(TWELVE, mpi -> mpi.holdMemory(26L << 30)))
        .anyMatch(line -> line.startsWith("Little memory is left"));
  }

  @Test
  void theWaitingInADeadlockIsNoCause() {
    Program rankZeroSkipsTheBarrier =
        mpi -> {
          if (mpi.world().rank() == 0) {
            mpi.compute(1);
            mpi.world().recv(Buffer.ofSize(8), 1, 0);
          }
          mpi.world().barrier();
        };
    assertThat(causes(TWELVE, rankZeroSkipsTheBarrier)).isEmpty();
  }

  @Test
  void theEnergyIsThatOfTheJobsOwnSetting() {
    // Twelve nodes draw 117 W and 48 x 0.646 W for 100 s.
    assertThat(
            lines("Energy", TWELVE.pjsub("-L", "freq=2000,eco_state=0"), mpi -> mpi.compute(100)))
        .contains("2000 | 0 | 177.6 kJ | 1776 W | 148 W");
  }

  @Test
  void aTableStartsWithItsHeaderAndNeedsRowsOfItsWidth() {
    List<String> header = List.of("name", "value");
    assertThat(lines(new Section("").table(header, List.of(List.of("a", "1")))))
        .containsExactly("name | value", "a | 1");
    assertThat(new Section("").table(header, List.of()).blocks()).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Section("").table(header, List.of(List.of("a"))));
  }
}
