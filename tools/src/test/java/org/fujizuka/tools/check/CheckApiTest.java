package org.fujizuka.tools.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fujizuka.cluster.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckApiTest {
  @TempDir Path directory;

  private Verdict check(String... lines) throws IOException {
    Path script = Files.write(directory.resolve("job.sh"), List.of(lines));
    return Check.of(Scenario.defaults().directory(directory).submitScript(script));
  }

  private static List<String> findings(Verdict verdict) {
    return verdict.findings().stream().map(each -> each.line() + ": " + each).toList();
  }

  /** The example of docs/check.md. */
  @Test
  void idleNodesOfARoundedShapeAreChargedAndNothingRuns() throws IOException {
    Verdict verdict =
        check("#PJM -L node=3x1x1:torus,elapse=30:00", "touch ran", "mpiexec ./a.out");
    assertThat(verdict.exitStatus()).isZero();
    assertThat(verdict.requestedNodes()).isEqualTo("3:3x1x1");
    assertThat(verdict.allocatedNodes()).isEqualTo("12:2x3x2");
    assertThat(verdict.nodeHoursAtLimit()).isEqualTo(12 * 0.5);
    assertThat(verdict.summary())
        .contains("  cost    6.0 node-hours at the limit, 4.5 of them for idle nodes");
    assertThat(directory.toFile().list()).containsExactly("job.sh");
  }

  @Test
  void aRefusalIsAVerdictWithItsLine() throws IOException {
    Verdict verdict = check("#!/bin/bash", "#PJM -L rscgrp=small,node=385");
    assertThat(verdict.isAccepted()).isFalse();
    assertThat(verdict.exitStatus()).isEqualTo(2);
    assertThat(findings(verdict))
        .singleElement()
        .asString()
        .startsWith("2: refusal: [ERR.] PJM 0057");
  }

  @Test
  void tooManyRanksAreAnErrorUnlessTheLineMayNeverRun() throws IOException {
    Verdict verdict =
        check(
            "#PJM -L node=4",
            "N=5",
            "if [ -e x ]; then mpiexec -n $N ./a.out; fi",
            "mpiexec -n $N ./a.out");
    assertThat(verdict.wouldFail()).isTrue();
    assertThat(verdict.exitStatus()).isEqualTo(1);
    assertThat(findings(verdict))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("4: error: [ERR.] PLE 0005"),
            second -> assertThat(second).startsWith("3: warning: if this line is run"));
  }

  @Test
  void aValueThatOnlyARunWouldTellLeavesItsLineUnread() throws IOException {
    Verdict verdict = check("#PJM -L node=4", "mpiexec -n $(cat count) ./a.out");
    assertThat(verdict.findings()).isEmpty();
    assertThat(verdict.summary()).last().asString().startsWith("  unread  line 2:");
  }

  @Test
  void unusedNodesAreCountedWithTheirCost() throws IOException {
    assertThat(findings(check("#PJM -L node=10,elapse=2:00:00", "mpiexec -n 4 ./a.out")))
        .singleElement()
        .asString()
        .contains("no command uses 6 of the 10 nodes, which wastes up to 12.0 node-hours");
  }

  @Test
  void aLaunchInTheBackgroundMustBeWaitedFor() throws IOException {
    assertThat(findings(check("#PJM -L node=4", "mpiexec ./a &", "mpiexec ./b")))
        .singleElement()
        .asString()
        .startsWith("3: error: [ERR.] PLE 0008");
    assertThat(check("#PJM -L node=4", "mpiexec ./a &", "wait", "mpiexec ./b").findings())
        .isEmpty();
  }

  @Test
  void aScriptsFilesAreLookedForInTheJobsDirectory() throws IOException {
    Files.write(directory.resolve("nodes"), List.of("(0)", "(0)"));
    assertThat(findings(check("#PJM -L node=2", "mpiexec --vcoordfile nodes ./a.out")))
        .singleElement()
        .asString()
        .startsWith("2: error: [ERR.] PLE 0054");
  }

  @Test
  void commandsAndJavaCodeAreJudgedWithTheScenariosSettings() {
    Scenario four = Scenario.onNodes("4");
    Scenario wrongMca = four.mca("btl_tofu_eager_limit", "big");
    assertThat(Check.of(four.submitCommand("./a.out")).exitStatus()).isZero();
    assertThat(Check.of(four.submitCommand("-n", "5", "./a.out")).wouldFail()).isTrue();
    assertThat(Check.of(wrongMca.submitCommand("./a.out")).wouldFail()).isTrue();
    assertThat(Check.of(wrongMca.submit(_ -> {})).isAccepted()).isFalse();
    assertThat(Check.of(four.submitBuiltin("no-such")).isAccepted()).isFalse();
    assertThat(Check.of(four.ranksPerNode(4).submit(_ -> {})).summary())
        .contains("  ranks   16, up to 4 a node with 12 cores each");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Check.of(four.machine("no-such").submit(_ -> {})));
  }

  @Test
  void theJsonOfSeveralVerdictsHasTheWorstAtItsTop() throws IOException {
    Path file = directory.resolve("verdicts.json");
    Verdict.writeJson(file, List.of(check("#PJM -L node=2"), check("#PJM -L node=0")));
    JsonNode json = new ObjectMapper().readTree(file.toFile());
    assertThat(json.path("status").asText()).isEqualTo("refused");
    assertThat(json.path("jobs"))
        .extracting(job -> job.path("status").asText())
        .containsExactly("accepted", "refused");
  }
}
