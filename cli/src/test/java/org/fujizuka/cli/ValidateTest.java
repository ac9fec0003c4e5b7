package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code builtin:imb} and {@code fujizuka validate}. */
class ValidateTest extends InWorkspace {
  @Test
  void imbPrintsALineForEachSizeAndExplainsItself() throws Exception {
    here.script(
            "#PJM -L node=2x3x2:torus\n"
                + "mpiexec builtin:imb allreduce 16 1024 --iterations 3\n"
                + "mpiexec builtin:imb Allreduce --type int 16\n")
        .exits(0);
    assertThat(here.read("output.1/0/1/stdout.1.0"))
        .matches("Allreduce 16 \\d+\\.\\d\\d\nAllreduce 1024 \\d+\\.\\d\\d\n");
    // Four integers fit the gates, and four floats do not.
    assertThat(Double.parseDouble(here.read("output.1/0/2/stdout.2.0").split(" ", -1)[2]))
        .isLessThan(
            0.6 * Double.parseDouble(here.read("output.1/0/1/stdout.1.0").split("\\s", -1)[2]));
    assertThat(here.script("#PJM -L node=2\nmpiexec builtin:imb Bcast 1k\n").exits(1).text())
        .contains("not '1k'", "usage: imb NAME BYTES");
  }

  @Test
  void theFittedRowsAreNearThoseMeasured() throws Exception {
    here.compileFully();
    String text =
        here.fujizuka(
                "validate", "--only", "fitted,PingPong,PingPing,Sendrecv,Exchange,Allreduce,Gather")
            .exits(0)
            .text();
    assertThat(text)
        .containsPattern("fitted PingPong +2 +2 +8 +1.05 ")
        .containsPattern("Left out.*\n  Allreduce on 384 nodes");
    List<String[]> summary =
        text.lines()
            .map(line -> line.split(" +", -1))
            .filter(row -> row.length == 6 && row[0].equals("fitted"))
            .toList();
    assertThat(summary)
        .hasSize(7)
        .allSatisfy(
            row -> {
              assertThat(Double.parseDouble(row[3]))
                  .as(row[1])
                  .isLessThan(row[1].equals("PingPong") ? 3 : 16);
              assertThat(Double.parseDouble(row[5])).as(row[1]).isLessThan(1.6);
            });
    assertThat(here.refusal("validate --only Pingpang")).contains("PingPong");
  }

  /** Not pinned, since the last digits follow the version of the host's compiler. */
  @Test
  void theTriadAndDgemmRunAtTheirMeasuredRates() throws Exception {
    String text =
        here.fujizuka("validate", "--only", "triad/gcc,triad/zfill,triad/spread,ssl2/dgemm")
            .exits(0)
            .text();
    List<String[]> rows =
        text.lines()
            .skip(1)
            .takeWhile(line -> !line.isEmpty())
            .map(line -> line.split(" +", -1))
            .toList();
    assertThat(rows)
        .as("%s", text)
        .hasSize(14)
        .allSatisfy(
            row ->
                assertThat(Double.parseDouble(row[6]))
                    .as("%s at %s", row[1], row[4])
                    .isCloseTo(
                        Double.parseDouble(row[5]),
                        withinPercentage(row[1].startsWith("triad") ? 15 : 10)));
  }

  @Test
  void aKernelThatTheHostCannotBuildIsNamedAndTheOthersRun() throws Exception {
    here.environment.put("FUJIZUKA_FC", "no-such-compiler");
    String text =
        here.fujizuka("validate", "--only", "pointers,omp-barrier/software,ssl2/dgemm-48")
            .exits(0)
            .text();
    assertThat(text)
        .contains("pointers/kfast is left out", "no-such-compiler")
        .containsPattern("omp-barrier/software +1 +1 +48 +1.800 ")
        .containsPattern("Left out.*\n  ssl2/dgemm-48");
  }

  @Test
  void aNodeThatRunsOutOfMemoryKillsTheJob() throws Exception {
    here.program("Hog", "", "mpi.holdMemory(world.rank() * (20L << 30));");
    Workspace.Run run = here.script("#PJM -L node=3 -s\nmpiexec Hog.java\necho after\n").exits(1);
    assertThat(run.field("status")).isEqualTo("out-of-memory");
    assertThat(here.read("job.sh.1.out")).isEmpty();
    assertThat(here.read("job.sh.1.err")).contains("rank 2: application 40960.0 MiB");
    assertThat(here.read("job.sh.1.stats"))
        .containsPattern("PJM CODE +: 12")
        .containsPattern("MAX MEMORY SIZE \\(USE\\) +: \\d+\\.\\d MiB");
  }

  @Test
  void machinesArePrintedAndTheirMistakesNamed() throws Exception {
    here.write("wide.conf", "extends = k\r\nnetwork.tnis = 8\r\n");
    assertThat(here.fujizuka("machine", "wide.conf").exits(0).text())
        .contains(
            "82,944 nodes, 10.62 PFLOPS",
            "network.tnis { value = 8, assumed = \"set in wide.conf:2\" }",
            "node.cores { value = 8, published = ");
    here.write("wrong.conf", "\nnetwork.link-bytes-per-second = 5 ns\n");
    assertThat(here.refusal("machine wrong.conf")).contains("wrong.conf:2: ", "GB/s");
    assertThat(
            here.script("#PJM -L node=2\nmpiexec builtin:acp gather 1k\n", "--machine", "angara")
                .exits(0)
                .text())
        .contains("times on Angara are estimates", "ACP at the master");
  }
}
