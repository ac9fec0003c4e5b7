package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest extends InWorkspace {
  private static final String HALO = "mpiexec builtin:patterns halo 2 4096\n";

  @Test
  void theScriptSeesItsJobAndTheCommandLineWins() throws Exception {
    here.script(
            """
            #!/bin/bash
            #PJM -L "node=2x3x2:torus,elapse=1:30" # 計算
            #PJM --mpi max-proc-per-node=2
            #PJM -N demo -x GREETING=hello -j -S
            echo $PJM_JOBNAME $PJM_NODE $PJM_NODE_X $PJM_MPI_PROC $PJM_ELAPSE_LIMIT $GREETING
            echo joined >&2
            mpiexec builtin:patterns halo 1 8
            """,
            "-L",
            "node=4x3x2:torus")
        .exits(0);
    assertThat(here.read("demo.1.out")).isEqualTo("demo 24 4 48 90 hello\njoined\n");
    assertThat(here.read("demo.1.stats"))
        .containsPattern("NODE NUM \\(ALLOC\\) +: 24:4x3x2")
        .containsPattern("RANK NO +: 46 47");
  }

  @Test
  void aScriptSavedOnWindowsGivesTheSameResultAndAWarning() throws Exception {
    String clean = "#!/bin/sh\n\n# 袖交換\n#PJM\t-L node=4\n" + HALO;
    Workspace.Run plain = here.script(clean).exits(0);
    Workspace.Run windows = here.script("\uFEFF" + clean.replace("\n", "\r\n")).exits(0);
    assertThat(windows.field("digest")).isEqualTo(plain.field("digest"));
    assertThat(windows.text()).contains("job.sh:1: warning", "dos2unix");
    assertThat(plain.json().get("findings")).isEmpty();
  }

  @Test
  void aRefusalNamesItsLineAndRunsNothing() throws Exception {
    Workspace.Run run =
        here.script("#!/bin/bash\n#PJM -L node=2x3x2:strict:mesh\ntouch ran\n").exits(2);
    assertThat(run.text().lines())
        .singleElement()
        .asString()
        .startsWith("job.sh:2: refusal: [ERR.] PJM 0002");
    assertThat(run.field("status")).isEqualTo("refused");
    assertThat(run.json().at("/findings/0/line").asInt()).isEqualTo(2);
    assertThat(here.directory.toFile().list())
        .containsExactlyInAnyOrder("job.sh", "result.json", "terminal");
  }

  @Test
  void whatIsNotModelledIsNamed() throws Exception {
    Workspace.Run run =
        here.script(
                "#PJM --mail-list nobody\n"
                    + "mpiexec -mca no_such 1 -debuglib --bind-to core builtin:patterns halo 1 8\n")
            .exits(0);
    assertThat(run.text())
        .contains(
            "no effect: --mail-list nobody",
            "no_such is unknown or not modelled",
            "--bind-to is not modelled");
  }

  @Test
  void aJobTooBigForTheHeapIsRefusedBeforeItsScriptRuns() throws Exception {
    here.environment.put("FUJIZUKA_HEAP", "256m");
    Workspace.Run run =
        here.script("#PJM -L rscgrp=large,node=48x69x48\ntouch ran\n" + HALO).exits(2);
    assertThat(run.text())
        .containsPattern("158976 ranks need about \\d+ MiB")
        .contains("FUJIZUKA_HEAP=");
    assertThat(here.directory.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run | Name the job script",
        "run missing.sh | PJM 0020",
        "run --threads 0 x.sh | from 1 to",
        "run --json no/such/dir.json x.sh | Cannot write",
        "walk | walk"
      })
  void badUsageGetsOneLine(String words, String expected) throws Exception {
    assertThat(here.refusal(words)).contains(expected);
  }

  @Test
  void sleepPassesVirtualTimeUpToTheElapseLimit() throws Exception {
    Workspace.Run run =
        here.script("#PJM -L elapse=2:00:00 -s\nsleep 1h\necho one\nsleep 3601\necho two\n")
            .exits(1);
    assertThat(run.field("status")).isEqualTo("elapse-limit");
    assertThat(run.json().get("seconds").asDouble()).isEqualTo(7200);
    assertThat(here.read("job.sh.1.out")).isEqualTo("one\n");
    assertThat(here.read("job.sh.1.stats")).containsPattern("PJM CODE +: 11");
  }

  @Test
  void backgroundSleepsEndInTheOrderOfVirtualTime() throws Exception {
    Workspace.Run run =
        here.script("for s in 30 10 20; do (sleep $s; echo $s) & done; wait\n").exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("10\n20\n30\n");
    assertThat(run.json().get("seconds").asDouble()).isEqualTo(30);
  }

  @Test
  void aBackgroundLoopDoesNotHideADeadlock() throws Exception {
    here.program("Hang", "", "world.recv(Buffer.ofSize(8), Comm.ANY_SOURCE, 0);");
    Workspace.Run run = here.script("while true; do sleep 1; done &\nmpiexec Hang.java\n").exits(1);
    assertThat(run.field("status")).isEqualTo("deadlock");
    assertThat(here.processes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=2", "--local-workers=2"})
  void aBackgroundLaunchKeepsInStepWithTheScriptUntilItIsKilled(String where) throws Exception {
    here.program(
        "Tick",
        "",
        "for (int i = 0; i < 9; i++) { System.out.print(i); mpi.compute(1); }"
            + " world.recv(Buffer.ofSize(1), 0, 0);");
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=4x3x2:torus
                mpiexec -std-proc tick Tick.java &
                sleep 3; cat tick.1.2; echo
                sleep 2; kill %1; wait; cat tick.1.2; echo
                mpiexec builtin:patterns halo 1 8
                """,
                where)
            .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("01\n0123\n");
    assertThat(run.text()).contains("killed an mpiexec at 5.000000 s");
    assertThat(run.json().get("seconds").asDouble()).isBetween(6.4, 6.6);
  }

  @Test
  void aLaunchThatIsNotWaitedForFailsTheJob() throws Exception {
    assertThat(here.script(HALO.strip() + " &").exits(1).text()).contains("Add 'wait'");
    assertThat(here.script(HALO.strip() + " & sleep 0.00001").exits(1).text())
        .contains("Add 'wait'");
    here.script(HALO.strip() + " & sleep 0.00001; kill %1").exits(0);
  }

  @Test
  void aCleanedLoginScriptFindsMpiexecAndItsNeighbours() throws Exception {
    here.write("sub/word", "found");
    here.write(
        "sub/job.sh",
        ("#!/bin/bash -l\ncat \"$(dirname \"$0\")/word\"\n" + HALO).replace("\n", "\r\n"));
    here.run("sub/job.sh").exits(0);
    assertThat(here.read("job.sh.1.out")).endsWith("found");
    assertThat(here.directory.resolve("sub").toFile().list())
        .containsExactlyInAnyOrder("word", "job.sh");
  }

  @Test
  void noOutputReplacesTheScriptAndNoOlderResultOutlivesAFault() throws Exception {
    here.write("job.sh", HALO);
    here.fujizuka("run", "--json", "job.sh", "job.sh").exits(2);
    here.fujizuka("run", "-o", "./job.sh", "job.sh").exits(2);
    assertThat(here.fujizuka("run", "--json", "old.json", "job.sh", "-g", "hp1").exits(0).text())
        .contains("no effect: -g hp1");
    here.program("Greedy", "", "System.out.print(new long[1 << 29].length);");
    here.write("job.sh", "mpiexec Greedy.java");
    assertThat(here.fujizuka("run", "--json", "old.json", "job.sh").exits(3).text())
        .contains("FUJIZUKA_HEAP");
    assertThat(here.directory.resolve("old.json")).doesNotExist();
  }

  @Test
  void theScriptsOwnFailureFailsTheJob() throws Exception {
    assertThat(here.script("no-such-command\n").exits(1).text())
        .contains("status 127", "no-such-command");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM", "KILL"})
  void aSignalLeavesNoProcessAndNoResult(String signal) throws Exception {
    here.write(
        "job.sh",
        "#PJM -L node=2,elapse=72:00:00\n"
            + "(tail -f /dev/null &)\n"
            + "nohup tail -f /dev/null &\n"
            + "mpiexec -n 2 Spin.java\n");
    here.program(
        "Spin", "", "System.out.println(\"up\"); while (mpi.wtime() >= 0) mpi.compute(1e-6);");
    here.environment.put("TMPDIR", Files.createDirectory(here.directory.resolve("tmp")).toString());
    // A background job of a shell inherits SIGINT as ignored.
    Process process =
        here.start(
            "env",
            "--default-signal=INT",
            Workspace.LAUNCHER,
            "run",
            "--json",
            "result.json",
            "job.sh");
    Workspace.await(
        "rank 0's output", () -> Files.exists(here.directory.resolve("output.1/0/1/stdout.1.0")));
    assertThat(here.processes()).hasSizeGreaterThanOrEqualTo(5);
    new ProcessBuilder("bash", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
    Workspace.Run run = here.finish(process);
    assertThat(run.status()).isGreaterThan(128);
    assertThat(run.json()).isEmpty();
    if (signal.equals("KILL")) {
      Workspace.await("the script to end itself", () -> here.processes().isEmpty());
    } else {
      assertThat(here.processes()).isEmpty();
      assertThat(here.directory.resolve("tmp")).isEmptyDirectory();
    }
  }
}
