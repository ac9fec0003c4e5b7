package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.UnifiedDiffUtils;
import org.junit.jupiter.api.Test;

/** {@code fujizuka tune}, and the scripts that it writes. */
class TuneTest extends WithNativePrograms {
  private Workspace.Run tune(String script, String... options) throws Exception {
    here.write("job.sh", script);
    String words =
        "tune --output tuned.sh --json result.json " + String.join(" ", options) + " job.sh";
    return here.fujizuka(words.split(" +", -1));
  }

  @Test
  void theTunedScriptOfACProgramRunsAsFastAsSaidAndItsDiffApplies() throws Exception {
    build("planted.c", "-Kfast,openmp");
    Workspace.Run tuned =
        tune(
                "#!/bin/bash\n"
                    + "#PJM -L \"node=2x3x4:torus\" # 形状\n"
                    + "export OMP_NUM_THREADS=1\n"
                    + "mpiexec ./planted map\n",
                "--summary tuned.md")
            .exits(0);
    JsonNode said = tuned.json();
    assertThat(said.path("better").asBoolean() && said.path("complete").asBoolean())
        .as(tuned.text())
        .isTrue();
    assertThat(here.run("tuned.sh").exits(0).programSeconds())
        .isCloseTo(said.at("/predicted/program_seconds").asDouble(), withinPercentage(0.5))
        .isLessThan(0.9 * said.at("/before/program_seconds").asDouble());
    assertThat(here.read("tuned.sh")).startsWith("#!/bin/bash\n").contains("# 形状");
    assertThat(
            UnifiedDiffUtils.parseUnifiedDiff(here.read("tuned.sh.diff").lines().toList())
                .applyTo(here.read("job.sh").lines().toList()))
        .isEqualTo(here.read("tuned.sh").lines().toList());
    assertThat(here.read("tuned.md")).contains("It saves", ": as it is", ": tuned");
    assertThat(here.directory.toFile().list()).noneMatch(name -> name.startsWith(".fujizuka"));
  }

  @Test
  void theGoalDecidesWhatIsBetter() throws Exception {
    here.program("Wait", "", "mpi.compute(100);");
    String script = "#PJM -L node=2,elapse=10:00,freq=2200,eco_state=0\nmpiexec Wait.java\n";
    assertThat(tune(script).exits(0).text()).contains("None is better");
    assertThat(here.directory.toFile().list()).noneMatch(name -> name.startsWith("tuned"));
    JsonNode said = tune(script, "--for Energy").exits(0).json();
    assertThat(here.fujizuka("tune", "--output", "tuned.sh", "missing.sh").exits(2).text())
        .contains("missing.sh");
    assertThat(here.read("tuned.sh"))
        .as("a search that fails keeps it")
        .contains("eco_state=2")
        .doesNotContain("eco_state=0");
    assertThat(here.run("tuned.sh").exits(0).json().path("energy_joules").asDouble())
        .isCloseTo(said.at("/predicted/joules").asDouble(), withinPercentage(0.1))
        .isLessThan(0.9 * said.at("/before/joules").asDouble());
  }

  @Test
  void aScriptThatSkipsItsWorkTheSecondTimeOrFailsIsNotTuned() throws Exception {
    assertThat(
            tune("#PJM -L node=2\n"
                    + "[[ -e done ]] && exit\n"
                    + "mpiexec builtin:imb Sendrecv 100000\n"
                    + "touch done\n")
                .exits(2)
                .text())
        .contains("start afresh");
    assertThat(tune("#PJM -L node=2\nexit 7\n").text()).contains("Let it complete");
    assertThat(here.directory.resolve("tuned.sh")).doesNotExist();
  }

  @Test
  void aSearchThatFindsNothingLeavesWhatTheProgramPrints() throws Exception {
    here.write(
        "hello.c",
        """
        #include <mpi.h>
        #include <stdio.h>
        int main(void) { MPI_Init(0, 0); puts("42"); return MPI_Finalize(); }
        """);
    here.fujizuka("mpifccpx", "hello.c", "-o", "hello").exits(0);
    assertThat(
            tune(
                    "#PJM -L node=1\nmpiexec -stdout-proc result ./hello\n",
                    "-L freq=2200,eco_state=2")
                .exits(0)
                .text())
        .contains("None is better");
    assertThat(here.read("result.1.0")).isEqualTo("42\n");
  }

  @Test
  void aTrialThatOutlastsTheBudgetIsBrokenOffAndTheSearchSaysSo() throws Exception {
    // The third run waits for the host until it is ended.
    Workspace.Run run =
        tune(
                "#PJM -L node=1\necho >>runs\nwhile (($(wc -l <runs) == 3)); do :; done\n",
                "--budget 20 -L freq=2200")
            .exits(0);
    assertThat(run.text()).contains("broken-off", "until the budget ended");
    assertThat(run.json().path("complete").asBoolean()).isFalse();
    assertThat(here.processes()).isEmpty();
  }

  @Test
  void aMistakeIsRefusedBeforeAnythingRuns() throws Exception {
    here.write("job.sh", "#PJM -L node=2\ntouch ran\n");
    here.write("other.sh", "echo kept\n");
    assertThat(here.refusal("tune job.sh")).contains("--output");
    assertThat(here.refusal("tune --output other.sh job.sh")).contains("would be lost");
    assertThat(here.refusal("tune --output job.sh job.sh")).contains("job.sh");
    assertThat(here.refusal("tune --output new.sh --for speed job.sh"))
        .contains("time, node-hours or energy");
    assertThat(here.refusal("tune --output new.sh --budget 0 job.sh")).contains("--budget");
    here.write("sub/own.sh", "#PJM -L node=2\nmpiexec ${0%/*}/a.out\n");
    assertThat(here.refusal("tune --output new.sh sub/own.sh")).contains("beside it");
    here.write("new.sh.hostfile", "(0)\n(1)\n");
    assertThat(here.refusal("tune --output new.sh --mpi rank-map-hostfile=new.sh.hostfile job.sh"))
        .contains("the job's own rank map");
    assertThat(here.directory.toFile().list())
        .containsExactlyInAnyOrder("job.sh", "other.sh", "new.sh.hostfile", "sub", "terminal");
  }
}
