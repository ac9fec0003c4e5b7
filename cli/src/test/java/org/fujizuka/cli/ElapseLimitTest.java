package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** At its limit of 60 s a job gets SIGXCPU, and what is left 10 s later gets SIGKILL. */
class ElapseLimitTest extends WithNativePrograms {
  private static final String TRAP =
      """
      #PJM -L node=5,elapse=60 -s
      trap 'echo trapped $SECONDS' XCPU
      """;

  private double secondsAtLimit(Workspace.Run run) throws Exception {
    assertThat(run.exits(1).field("status")).isEqualTo("elapse-limit");
    assertThat(here.processes()).isEmpty();
    return run.json().get("seconds").asDouble();
  }

  @Test
  void aTrapSavesFilesUntilItIsKilled() throws Exception {
    Workspace.Run run =
        here.script(
            """
            #PJM -L elapse=60 -s
            ulimit -c unlimited
            trap 'cp /local/state saved; sleep 9; echo $SECONDS; sleep 2; echo too late' XCPU
            echo 42 >/local/state
            mpiexec builtin:patterns halo 1 8
            sleep 1000 & wait
            """,
            "--llio",
            "localtmp-size=1Gi");
    assertThat(secondsAtLimit(run)).isEqualTo(70);
    assertThat(here.read("saved")).isEqualTo("42\n");
    assertThat(here.read("job.sh.1.out")).isEqualTo("69\n");
    assertThat(here.read("job.sh.1.stats")).containsPattern("PJM CODE +: 11");
    assertThat(here.directory.toFile().list()).noneMatch(name -> name.startsWith("core"));
  }

  @Test
  void theReportSaysWhatTheRanksWereDoing() throws Exception {
    build("signals.c");
    Workspace.Run run = here.script(TRAP + "mpiexec ./signals wait; echo $?\n");
    assertThat(secondsAtLimit(run)).isEqualTo(60);
    assertThat(here.read("job.sh.1.out")).isEqualTo("trapped 60\n152\n");
    assertThat(run.text())
        .contains(
            """
            (PJM CODE 11). Raise -L elapse.
              2 ranks (3-4) were in MPI_Barrier at signals.c:104
              rank 0 was in computation at signals.c:101
              rank 1 was in computation at signals.c:102
              rank 2 was in a wait for a child, a thread or a timer
            """);

    here.program("Late", "", "if (world.rank() == 1) mpi.compute(100); world.barrier();");
    run = here.script(TRAP + "mpiexec Late.java; echo $?\n");
    assertThat(secondsAtLimit(run)).isEqualTo(60);
    assertThat(here.read("job.sh.2.out")).isEqualTo("trapped 60\n152\n");
    assertThat(run.text())
        .contains("4 ranks (0, 2-4) were in MPI_Barrier\n  rank 1 was in computation\n");

    run = here.script(TRAP + "mpiexec sleep 100\n");
    assertThat(secondsAtLimit(run)).isEqualTo(60);
    assertThat(run.text()).contains("were running the command sleep");
  }

  /** The script and the wrappers die at once. */
  @ParameterizedTest
  @ValueSource(strings = {"--threads=1", "--local-workers=2"})
  void eachRanksHandlerSavesItsFile(String where) throws Exception {
    build("signals.c");
    String wrapper =
        where.contains("threads") ? "sh -c './signals save; echo unreached'" : "./signals save";
    Workspace.Run run =
        here.script(
            "#PJM -L node=24,elapse=60\nmpiexec -n 13 " + wrapper + "\necho unreached\n", where);
    assertThat(secondsAtLimit(run)).isEqualTo(70);
    for (int rank = 0; rank < 10; rank++) {
      assertThat(here.read("saved." + rank)).isEqualTo("24 " + (60 + rank) + "\n");
    }
    assertThat(here.directory.resolve("saved.10")).doesNotExist();
    assertThat(here.read("job.sh.1.out")).isEmpty();
  }

  @Test
  void ranksThatNoteTheSignalEndTheirStepTogether() throws Exception {
    build("signals.c");
    Workspace.Run run = here.script(TRAP + "mpiexec ./signals flag; echo $?\n");
    assertThat(secondsAtLimit(run)).isBetween(64.0, 65.0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("trapped 64\n0\n");
    assertThat(here.read("output.1/0/1/stdout.1.0")).isEqualTo("stopped 60 63.00\n");
  }
}
