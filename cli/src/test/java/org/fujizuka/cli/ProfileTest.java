package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

/**
 * What users get of a native program's computation: its functions, loops and regions, and
 * calibration.
 */
class ProfileTest extends WithNativePrograms {
  private static final String KERNEL = "</script><b>kernel";
  private static final long N = 1 << 20;
  private static final String JOB =
      """
      #PJM -L node=24:torus
      #PJM --mpi proc=2
      export OMP_NUM_THREADS=4
      mpiexec ./regions $UNBALANCED
      """;

  private static JsonNode row(Workspace.Run run, String list, String name) {
    return StreamSupport.stream(run.json().path(list).spliterator(), false)
        .filter(row -> row.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(name + " is not among the " + list + " of " + run.json()));
  }

  private static double number(JsonNode node, String pointer) {
    assertThat(node.at(pointer).isNumber()).as("%s of %s", pointer, node).isTrue();
    return node.at(pointer).asDouble();
  }

  /** The seconds that rank 0's own clock has measured round the solver's steps. */
  private double solverByItsClock(int job) throws IOException {
    return Double.parseDouble(here.read("output." + job + "/0/1/stdout.1.0").split(" ", 2)[0]);
  }

  @Test
  void aHybridProgramHasOneProfileHereAndOnWorkers() throws Exception {
    build("regions.c", "-Kfast,openmp");
    Workspace.Run run = here.script(JOB, "-x", "UNBALANCED=1", "--report", "page.html").exits(0);
    assertThat(run.text())
        .contains(
            "started and not stopped, so they last until their program's end: 'never stopped 0'.",
            "not started, which is ignored: 'never started 0'.",
            KERNEL + " 2: ")
        .contains(" regions.c:16: scalar, limited by latency");
    assertThat(here.read("page.html"))
        .contains("the loop at regions.c:16 in", "Time by function", "kernel 2")
        .doesNotContain(KERNEL);

    // Four steps, in which the two ranks make three passes of two operations an element.
    JsonNode loop = row(run, "loops", "kernel");
    JsonNode region = row(run, "regions", KERNEL);
    assertThat(List.of(loop, region, row(run, "functions", "kernel")))
        .allSatisfy(
            row -> {
              assertThat(number(row, "/flops")).isEqualTo(4 * 3 * 2 * N);
              assertThat(number(row, "/slowest_rank")).isEqualTo(1);
              assertThat(number(row, "/slowest_seconds") / number(row, "/seconds"))
                  .isCloseTo(2 / 1.5, withinPercentage(10));
            });
    assertThat(List.of(number(loop, "/line"), number(loop, "/lanes"))).containsExactly(12.0, 8.0);
    assertThat(number(loop, "/core_seconds"))
        .isCloseTo(2 * 4 * number(loop, "/seconds"), withinPercentage(10));
    assertThat(number(region, "/gflops_per_second"))
        .isCloseTo(4 * 3 * N / number(region, "/seconds") / 1e9, withinPercentage(0.01));
    assertThat(number(row(run, "regions", "solver"), "/calls")).isEqualTo(4);
    assertThat(number(row(run, "regions", "solver"), "/seconds"))
        .isCloseTo(solverByItsClock(1), withinPercentage(0.1));
    // Each of four threads of two ranks makes 1,000 divisions and additions.
    assertThat(number(row(run, "regions", "team"), "/flops"))
        .isCloseTo(4 * 2 * 2000, withinPercentage(1));

    double inFunctions =
        run.json().path("functions").findValues("seconds").stream()
            .mapToDouble(JsonNode::asDouble)
            .sum();
    assertThat(number(run.json(), "/time/compute")).isCloseTo(inFunctions, withinPercentage(1));
    assertThat(number(run.json(), "/time/idle")).as("four sleeps").isCloseTo(0.04, within(0.001));

    JsonNode onWorkers =
        here.script(JOB, "-x", "UNBALANCED=1", "--local-workers", "2").exits(0).json();
    assertThat(List.of("time", "energy_joules", "functions", "loops", "regions"))
        .allSatisfy(field -> assertThat(onWorkers.get(field)).isEqualTo(run.json().get(field)));
  }

  @Test
  void aCalibratedRunTakesTheMeasuredTimesAndItsFactorsRepeatIt() throws Exception {
    build("regions.c", "-Kfast,openmp");
    Workspace.Run run =
        here.script(
                JOB,
                "--calibrate",
                "solver=0.5",
                "--calibrate",
                KERNEL + " 2=0.1",
                "--calibrate",
                "2")
            .exits(0);
    assertThat(number(run.json(), "/seconds")).isCloseTo(2, withinPercentage(0.5));
    assertThat(solverByItsClock(2)).isCloseTo(0.5, withinPercentage(0.5));
    assertThat(number(row(run, "regions", KERNEL), "/slowest_seconds"))
        .isCloseTo(0.1, withinPercentage(0.5));
    assertThat(run.json().path("time_factors")).hasSize(3);

    String options = run.text().replaceFirst("(?s).*Give other runs: (.*)\n", "$1");
    Workspace.Run again =
        shell(
                "'"
                    + Workspace.LAUNCHER
                    + "' run --json result.json "
                    + options
                    + " --time-factor typo=2 job.sh")
            .exits(0);
    assertThat(again.field("digest")).isEqualTo(run.field("digest"));
    assertThat(again.text()).contains("their time factors have no effect: 'typo'.");

    // The solver sleeps for 0.04 s.
    assertThat(here.run("job.sh", "--calibrate", "solver=0.03").exits(2).text())
        .contains("region 'solver' cannot be calibrated to 0.03 s: 0.040");
    assertThat(here.refusal("run --calibrate solver=1:30 job.sh"))
        .contains("--calibrate is 'solver=1:30'. Write");
  }

  @Test
  void programsWithNoMpiAndJobsAtTheirLimitHaveProfiles() throws Exception {
    shell(
            "frt -Kfast -o serial '%1$s/regions.f90'; FCC -Kfast -o alone '%1$s/endless.cpp'; mpiFCC -Kfast -o ranks '%1$s/endless.cpp'"
                .formatted(SOURCES))
        .exits(0);
    here.write("serial.sh", "#PJM -L node=2\n./serial\nsleep 1\nmpiexec ./serial\n");
    here.write("alone.sh", "#PJM -L node=1,elapse=60\n./alone\n");
    here.write("ranks.sh", "#PJM -L node=2,elapse=60\nmpiexec ./ranks\n");
    List<Workspace.Run> jobs = new ArrayList<>();
    here.run("ranks.sh", "--time-factor", "200", "serial.sh", "alone.sh")
        .exits(1)
        .json()
        .path("jobs")
        .forEach(job -> jobs.add(new Workspace.Run(0, "", job)));

    // The program runs once by itself, and once on each of two nodes.
    Workspace.Run serial = jobs.getFirst();
    assertThat(
            List.of(
                row(serial, "regions", "padded"),
                row(serial, "regions", "old"),
                row(serial, "functions", "regions")))
        .allSatisfy(
            row -> {
              assertThat(number(row, "/flops")).isCloseTo(3 * 2e6, withinPercentage(1));
              assertThat(number(row, "/seconds"))
                  .isCloseTo(number(serial.json(), "/time/compute"), withinPercentage(1));
            });
    assertThat(number(serial.json(), "/time/idle")).isCloseTo(1, within(0.01));
    assertThat(jobs.subList(1, 3))
        .allSatisfy(
            job -> {
              assertThat(job.field("status")).isEqualTo("elapse-limit");
              assertThat(number(job.json(), "/time/compute")).isBetween(58.0, 60.0);
              assertThat(number(row(job, "loops", "grid::Solver::iterate"), "/seconds"))
                  .isCloseTo(60, withinPercentage(5));
              assertThat(number(row(job, "regions", "all"), "/seconds"))
                  .isCloseTo(60, withinPercentage(5));
            });
  }
}
