package org.fujizuka.bridge.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.fujizuka.bridge.model.ModelRig.constant;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.compute.ProcessShare;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schedules of {@code threads/teams.c}, and the worked example of the model's page. */
class OpenMpTest {
  private static final ProcessShare NODE = ProcessShare.ofWholeNode(ModelRig.A64FX);
  private static final Path FUJITSU =
      ModelRig.build("fccpx", "-O2", "-Kopenmp", "threads/cases.h", "threads/teams.c");
  private static final String ALL = run(FUJITSU, "");

  /** Runs some cases, or else all, with blank-separated assignments of variables. */
  private static String run(Path program, String assignments, String... cases) {
    Map<String, String> variables = ModelRig.variables(NODE);
    for (String each : assignments.split(" ", -1)) {
      if (each.contains("=")) {
        variables.put(each.substring(0, each.indexOf('=')), each.substring(each.indexOf('=') + 1));
      }
    }
    return ModelRig.run(variables, program, cases);
  }

  private static ThreadCase one(String name, String assignments) {
    return ThreadCase.named(name, run(FUJITSU, assignments, name));
  }

  /** The case has 98 barriers in one region, whose start and end cost one each. */
  private static double barrierNanos(Path program, String assignments) {
    return ThreadCase.named("barriers", run(program, assignments, "barriers")).nanos() / 100.0;
  }

  @ParameterizedTest
  @CsvSource({
    "slowest, 8",
    "phases, 10",
    "nowait, 6",
    "blocks, 24",
    "dynamic, 9",
    "dynamic_pairs, 12",
    "guided, 24",
    "runtime, 24",
    "single, 4",
    "sections, 6",
    "critical, 33",
    "two_locks, 6",
    "ordered, 14",
    "nested, 11",
    "tasks, 9",
    "tasks_of_all, 8",
    "dependences, 7",
    "task_reduction, 3",
    "tickets, 9"
  })
  void aRegionTakesTheTimeOfItsSchedule(String name, double units) {
    assertThat(ThreadCase.named(name, ALL).units()).isCloseTo(units + 0.05, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({
    "oversubscribed, 4",
    "many_chunks, 40",
    "light_lock, 20",
    "heavy_lock, 40",
    "tree, 8"
  })
  void manySmallStepsAddLittleToTheSchedule(String name, double units) {
    assertThat(ThreadCase.named(name, ALL).units()).isBetween(units, 1.05 * units);
  }

  @ParameterizedTest
  @CsvSource({
    "barriers, 48",
    "single, 228",
    "critical, 3210",
    "heavy_lock, 1600",
    "ordered, 87654321",
    "dependences, 5",
    "tree, 64",
    "task_reduction, 436"
  })
  void threadsActInTheOrderOfTheirClocks(String name, long result) {
    assertThat(ThreadCase.named(name, ALL).result()).isEqualTo(result);
  }

  @Test
  void aThreadThatPollsAFlagWaitsForItToWithinAFewMilliseconds() {
    long unitNanos = ThreadCase.named("unit", ALL).nanos();
    assertThat(ThreadCase.named("flag", ALL).nanos())
        .isCloseTo(800 * unitNanos, within(6_000_000L));
  }

  @Test
  void theScheduleCanBeChosenWhenTheProgramRuns() {
    assertThat(one("runtime", "OMP_SCHEDULE=dynamic,2").units()).isCloseTo(12, within(0.1));
  }

  @Test
  void eachLibraryHasItsOwnBarrier() {
    double across = constant("threads.across-groups-factor");
    double step = constant("threads.software-barrier-step-ns");
    assertThat(barrierNanos(FUJITSU, "OMP_NUM_THREADS=12")).isCloseTo(4 * step, within(5.0));
    assertThat(barrierNanos(FUJITSU, "")).isCloseTo((4 + 2 * across) * step, within(5.0));
    assertThat(barrierNanos(FUJITSU, "OMP_NUM_THREADS=12 FLIB_BARRIER=HARD"))
        .isCloseTo(constant("threads.hardware-barrier-ns"), within(5.0));
    assertThat(
            barrierNanos(FUJITSU, "OMP_NUM_THREADS=12 FLIB_BARRIER=HARD FUJIZUKA_PROC_BIND=spread"))
        .isCloseTo(constant("threads.hardware-barrier-across-groups-ns"), within(5.0));
    Path gcc = ModelRig.build("mpicc", "-O2", "-fopenmp", "threads/cases.h", "threads/teams.c");
    double cycles =
        constant("threads.gcc-barrier-cycles")
            + 12 * constant("threads.gcc-barrier-per-thread-cycles");
    assertThat(barrierNanos(gcc, "OMP_NUM_THREADS=12")).isCloseTo(cycles / 2, within(5.0));
  }

  @Test
  void memoryInOneGroupHoldsAllThreadsToTheRingsRate() {
    // The triad shows as many bytes as it reads, here in bytes a microsecond.
    long ring = (long) (constant("memory.ring-bytes-per-second") / 1e6);
    long local = ThreadCase.named("static_triad", ALL).result();
    assertThat(local).isGreaterThan(5 * ring);
    assertThat(ThreadCase.named("serial_triad", ALL).result()).isCloseTo(ring, withinPercentage(5));
    assertThat(ThreadCase.named("heap_triad", ALL).result()).isCloseTo(ring, withinPercentage(5));
    assertThat(one("heap_triad", "XOS_MMM_L_PAGING_POLICY=demand:demand:demand").result())
        .isCloseTo(local, withinPercentage(5));
  }

  @Test
  void threadsThatAreSpreadDrawOnMoreMemories() {
    long packed = one("static_triad", "OMP_NUM_THREADS=12").result();
    long spread = one("static_triad", "OMP_NUM_THREADS=12 FUJIZUKA_PROC_BIND=spread").result();
    assertThat(spread).isGreaterThan(packed * 4 / 3);
    assertThat(one("static_triad", "OMP_NUM_THREADS=12 FUJIZUKA_PLACES={12}:12:4").result())
        .isCloseTo(spread, withinPercentage(1));
  }

  @Test
  void whatIsNotModelledStillRunsCorrectly() {
    String output = run(FUJITSU, "", "detached", "wavefront");
    assertThat(ThreadCase.named("detached", output).result()).isEqualTo(5);
    assertThat(ThreadCase.named("wavefront", output).result()).isEqualTo(70);
    assertThat(output).contains("OpenMP tasks with a detach clause are not modelled");
  }

  @Test
  void runsRepeatBesideEachOtherAndWithAnyEnvironment() {
    assertThat(
            IntStream.rangeClosed(1, 4)
                .parallel()
                .mapToObj(i -> run(FUJITSU, "PADDING=" + "x".repeat(333 * i))))
        .containsOnly(ALL);
  }
}
