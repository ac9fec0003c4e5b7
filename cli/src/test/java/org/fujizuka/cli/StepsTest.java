package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs in steps, against the same calls in blocking code. */
class StepsTest extends InWorkspace {
  private static final String NODES = "#PJM -L node=3,elapse=1:00 --mpi max-proc-per-node=2\n";

  /** Step {@code n} runs the case {@code n}, and the first that has none ends the program. */
  private void stepped(String cases) throws IOException {
    here.write(
        "P.java",
        """
        import org.fujizuka.mpi.*;
        public class P {
          static int n;
          static int[] got = new int[20_000];
          public static void main(String[] args) {
            Mpi.runInSteps((mpi, last) -> {
              Comm world = mpi.world();
              int rank = world.rank(), up = (rank + 1) %% 6, down = (rank + 5) %% 6;
              switch (n++) {
                %s
                default -> { return false; }
              }
              return true;
            });
          }
        }
        """
            .formatted(cases));
  }

  @Test
  void stepsGiveTheDigestAndTheDataOfBlockingCalls() throws Exception {
    here.program(
        "P",
        "",
        """
        int rank = world.rank(), up = (rank + 1) % 6, down = (rank + 5) % 6;
        int[] got = new int[20_000];
        mpi.compute(rank * 1e-4);
        world.sendrecv(Buffer.of(new int[] {rank}), up, 0, Buffer.of(got), down, 0);
        System.out.println(got[0] + " " + mpi.wtime());
        world.barrier();
        if (rank % 2 == 0) world.send(Buffer.of(got), up, 1); else world.recv(Buffer.of(got), down, 1);
        mpi.awaitAll(world.irecv(Buffer.ofSize(9), up, 2), world.isend(Buffer.ofSize(9), down, 2));
        System.out.println(got[0] + " " + mpi.wtime());
        """);
    Workspace.Run blocking = here.script(NODES + "mpiexec P.java").exits(0);
    stepped(
        """
        case 0 -> last.compute(rank * 1e-4);
        case 1 -> last.sendrecv(world, Buffer.of(new int[] {rank}), up, 0, Buffer.of(got), down, 0);
        case 2 -> {
          System.out.println(got[0] + " " + mpi.wtime());
          world.barrier();
          if (rank % 2 == 0) last.send(world, Buffer.of(got), up, 1); else last.recv(world, Buffer.of(got), down, 1);
        }
        case 3 -> last.awaitAll(world.irecv(Buffer.ofSize(9), up, 2), world.isend(Buffer.ofSize(9), down, 2));
        case 4 -> System.out.println(got[0] + " " + mpi.wtime());
        """);
    Workspace.Run inSteps = here.script(NODES + "mpiexec P.java", "--threads", "2").exits(0);
    assertThat(inSteps.json()).isEqualTo(blocking.json());
    assertThat(here.read("output.2/0/1/stdout.1.3"))
        .matches("2 \\S+\n1 \\S+\n")
        .isEqualTo(here.read("output.1/0/1/stdout.1.3"));
  }

  /** On the gates, as state machines in software, and with an algorithm that blocks. */
  @ParameterizedTest
  @ValueSource(
      strings = {"", "-mca coll ^tbi", "-mca coll ^tbi -mca coll_select_allreduce_algorithm 1"})
  void collectivesInStepsGiveTheDigestAndTheDataOfBlockingOnes(String options) throws Exception {
    here.program(
        "P",
        "static int[] got = new int[3];",
        """
        int rank = world.rank();
        world.allreduce(Buffer.of(new int[] {rank, 1, 2}), Buffer.of(got), Op.SUM);
        world.reduce(Buffer.of(got.clone()), Buffer.of(got), Op.SUM, 4);
        world.bcast(Buffer.of(got), 4);
        world.barrier();
        System.out.println(java.util.Arrays.toString(got));
        """);
    String job = NODES + "mpiexec " + options + " P.java";
    Workspace.Run blocking = here.script(job).exits(0);
    stepped(
        """
        case 0 -> last.allreduce(world, Buffer.of(new int[] {rank, 1, 2}), Buffer.of(got = new int[3]), Op.SUM);
        case 1 -> last.reduce(world, Buffer.of(got.clone()), Buffer.of(got), Op.SUM, 4);
        case 2 -> last.bcast(world, Buffer.of(got), 4);
        case 3 -> last.barrier(world);
        case 4 -> System.out.println(java.util.Arrays.toString(got));
        """);
    assertThat(here.script(job).exits(0).json()).isEqualTo(blocking.json());
    assertThat(here.read("output.2/0/1/stdout.1.3")).isEqualTo("[90, 36, 72]\n");
  }

  @Test
  void aHangALimitAndAMistakeAreNamed() throws Exception {
    stepped("case 0 -> last.recv(world, Buffer.ofSize(1), up, 7);");
    Workspace.Run run = here.script(NODES + "mpiexec P.java").exits(1);
    assertThat(run.field("status")).isEqualTo("deadlock");
    assertThat(run.text()).contains("MPI_Recv");

    stepped("case 0 -> last.compute(100);");
    assertThat(here.script(NODES + "mpiexec P.java").exits(1).field("status"))
        .isEqualTo("elapse-limit");

    stepped("case 0 -> { last.compute(1); last.compute(1); }");
    assertThat(here.script(NODES + "mpiexec P.java").exits(1).text())
        .contains("Mpi.compute comes after its step's last call");

    stepped("case 0 -> { last.compute(1); world.barrier(); }");
    assertThat(here.script(NODES + "mpiexec P.java").exits(1).text())
        .contains("MPI_Barrier comes after its step's last call");

    stepped("case 0 -> last.sendrecv(world, Buffer.ofSize(9), up, 0, Buffer.ofSize(8), down, 0);");
    assertThat(here.script(NODES + "mpiexec P.java").exits(1).text()).contains("MPI_ERR_TRUNCATE");
  }

  @Test
  void theManualsProgramFitsAHeapThatBlockingRanksDoNot() throws Exception {
    String manual = Files.readString(Workspace.ROOT.resolve("docs/java.md"));
    int start = manual.indexOf("import ", manual.indexOf("### Programs in steps"));
    here.write("Shift.java", manual.substring(start, manual.indexOf("```", start)));
    here.program("Plain", "", "");
    here.environment.put("FUJIZUKA_HEAP", "128m");
    String job = "#PJM -L node=336 --mpi max-proc-per-node=48\nmpiexec ";
    assertThat(here.script(job + "Plain.java").exits(2).text())
        .containsPattern("16128 ranks need about 1\\d\\d MiB .* has room for 1\\d\\d MiB");
    assertThat(here.script(job + "Shift.java").exits(0).field("status")).isEqualTo("completed");
  }

  @Test
  void aLaunchOfHoursIsAnnouncedBeforeItStarts() throws Exception {
    String job = "#PJM -L node=12\nmpiexec builtin:patterns alltoall %d 8\n";
    assertThat(here.script(job.formatted(10)).exits(0).text()).doesNotContain("will take");
    here.write("job.sh", job.formatted(10_000_000));
    Process run = here.start(Workspace.LAUNCHER, "run", "job.sh");
    try {
      Workspace.await("the forecast", () -> here.read("terminal").contains("will take"));
    } finally {
      run.destroy();
    }
    assertThat(here.finish(run).text())
        .contains(
            "the launch of 12 ranks will take about 2.2 hours on 1 thread, for 1,320 million");
  }
}
