package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jobs that are run together, on a site whose machine holds only one or two of them. */
class QueueTest extends InWorkspace {
  private Workspace.Run run(String... words) throws Exception {
    here.write("small.conf", "extends = fugaku\ntopology.shape = 2x2x4x2x3x2\n");
    return here.fujizuka(
        Stream.concat(
                Stream.of("run", "--json", "result.json", "--machine", "small.conf"),
                Stream.of(words))
            .toArray(String[]::new));
  }

  private static List<String> each(Workspace.Run run, String field) {
    return run.json().get("jobs").findValuesAsText(field);
  }

  @Test
  void aJobRunsOnBeyondItsLeastTimeUntilAnotherNeedsItsNodes() throws Exception {
    String body = "trap 'echo $PJM_JOBNAME saved' TERM; sleep 500 & wait; sleep 500\n";
    here.write("first", "#PJM -s -L node=96,elapse=100-\n" + body);
    here.write("spared", "#PJM -L node=96,elapse=200-\n" + body);
    here.write("later", "#PJM -L node=96\n");

    Workspace.Run run = run("first", "spared", "later").exits(1);

    assertThat(each(run, "status")).containsExactly("elapse-limit", "completed", "completed");
    assertThat(each(run, "waited_seconds").getLast()).startsWith("110.0");
    assertThat(each(run, "seconds").get(1)).isEqualTo("1000.0");
    assertThat(here.read("first.1.out")).isEqualTo("first saved\n");
    assertThat(here.read("first.1.stats")).containsPattern("PJM CODE +: 18");
  }

  @Test
  void spotJobsComeLastAndAnInteractiveOneWaitsOnlySoLong() throws Exception {
    here.write("spot", "#PJM -L node=192,rg=spot-small -p 255\nsleep 10\n");
    here.write("plain", "#PJM -L node=192\nsleep 10\n");
    here.write("urgent", "#PJM -L node=192 -p 200\nsleep 10\n");
    here.write("hasty", "#PJM --interact --sparam wait-time=15\n");
    here.write("patient", "#PJM --interact --sparam wait-time=20\n");

    Workspace.Run run = run("spot", "plain", "urgent", "hasty", "patient").exits(2);

    assertThat(each(run, "waited_seconds")).containsExactly("20.0", "10.0", "0.0", "0.0", "20.0");
    assertThat(run.text())
        .contains("PJM 0080 pjsub Interactive job 4 is canceled", "Interactive job 5 completed");
    assertThat(here.fujizuka("check", "spot").exits(0).text()).contains(" 0.0 node-hours");
  }

  @Test
  void eachPartOfABulkJobHasItsOwnOutput() throws Exception {
    here.environment.put("WORD", "mine");
    here.write(
        "job.sh",
        "#PJM --bulk --sparam 1-3\n#PJM -o part.%b.out\necho \"part $PJM_BULKNUM$WORD\"\n");

    assertThat(run("job.sh").exits(0).text()).contains("reads $WORD, which is set in your shell");
    for (int part = 1; part <= 3; part++) {
      assertThat(here.read("part." + part + ".out")).isEqualTo("part " + part + "\n");
    }
  }

  @Test
  void aListOfStepsCountsOnAndASyntaxErrorSubmitsNone() throws Exception {
    here.write("a", "echo $PJM_STEPNUM >>ran\n");
    here.write("a,b", "echo comma >>ran\n");
    here.write("wrong", "#PJM -L elapse=soon\n");
    here.write("long", "#PJM -L elapse=99h\n");

    assertThat(each(run("--step", "a,wrong,a").exits(2), "status")).containsOnly("refused");
    assertThat(each(run("--step", "--sparam", "sn=5", "a,a", "long,a").exits(2), "status"))
        .containsExactly("completed", "completed", "refused", "refused");
    run("--step", "--script-delimiter", "none", "a,b").exits(0);
    assertThat(here.read("ran")).isEqualTo("5\n6\ncomma\n");
  }
}
