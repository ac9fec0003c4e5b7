package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** PJM's commands, as users' wrappers call them. */
class PjmCommandsTest extends InWorkspace {
  private String wrapper(String text) throws Exception {
    here.environment.put("FUJIZUKA_SPOOL", here.directory.resolve("spool").toString());
    return here.finish(
            here.start("bash", "-c", "eval \"$(\"$0\" env)\"\n" + text, Workspace.LAUNCHER))
        .exits(0)
        .text();
  }

  @Test
  void aWrapperSubmitsWaitsAndDeletes() throws Exception {
    here.write("job.sh", "until [[ -e gate ]]; do /bin/sleep 0.1; done; exit 3\n");
    String said =
        wrapper(
            """
            first=$(pjsub -L node=2 job.sh | cut -d' ' -f6)
            echo 'touch ran' | pjsub -L node=2x3x2:torus,elapse=90
            until [[ -e job.sh.1.out ]]; do sleep 0.1; done
            pjstat; pjdel 2; touch gate; pjwait $first 2; pjstat -H
            pjsub -L node=999 job.sh || echo refused
            """);
    assertThat(said)
        .startsWith("[INFO] PJM 0000 pjsub Job 2 submitted.\n")
        .containsPattern(
            "JOB_ID +JOB_NAME +MD ST +USER +START_DATE +ELAPSE_LIM NODE_REQUIRE +VNODE CORE V_MEM\n"
                + "1 +job.sh +NM RUN .*\n"
                + "2 +STDIN +NM QUE .* 0000:01:30 12:2x3x2")
        .contains("Accepted job 2.\n1 0 3 0\n2 1 0 0\n")
        .containsPattern("NM EXT .*\n2 .* CCL ")
        .containsPattern("\\[ERR.] PJM 0057 .*\nrefused");
    assertThat(here.directory.resolve("ran")).doesNotExist();
  }

  @Test
  void bulkAndStepJobsHaveTheirNumbersAndConditions() throws Exception {
    here.write("job.sh", "echo $PJM_SUBJOBID $PJM_BULKNUM$PJM_STEPNUM; exit 1\n");
    String said =
        wrapper(
            """
            pjsub --bulk --sparam 3-4 job.sh
            pjsub --step --sparam jnam=chain job.sh
            pjsub --step --sparam "jnam=chain,sd=ec!=0:one:0" job.sh
            pjsub -z jid --step --sparam "jid=2,sd=ec==0:all:0" job.sh
            pjwait -z 2; pjstat -H -E | cut -c1-28; cat job.sh.1*.out chain.*.out job.sh.2*.out
            """);
    assertThat(said)
        .contains("Job 1 submitted", "Job 2_0 submitted", "Job 2_1 submitted.\n2_2\n")
        .containsPattern("1\\[4] +job.sh +BU EXT")
        .containsPattern("2_1 +chain +ST CCL")
        .endsWith("1[3] 3\n1[4] 4\n2_0 0\n2_2 2\n");
  }

  @Test
  void stepsFollowEachOtherAndOnlyTwelveMeshJobsRunAtOnce() throws Exception {
    here.write("job.sh", "sleep 10\n");
    assertThat(
            here.run("job.sh", "--step", "job.sh")
                .exits(0)
                .json()
                .get("jobs")
                .findValuesAsText("waited_seconds"))
        .containsExactly("0.0", "10.0");
    Workspace.Run run =
        here.run("job.sh", "-L", "node=2:mesh", "--bulk", "--sparam", "1-13").exits(0);
    assertThat(run.json().get("jobs").findValuesAsText("waited_seconds").subList(11, 13))
        .containsExactly("0.0", "10.0");
    assertThat(run.text()).contains("(MESHLIMIT EXCEED)");
  }

  @Test
  void idcheckNamesEachRole() throws Exception {
    here.write("ids", "\uFEFF0x01010003\r\n\r\n0x01020003\r\n");
    assertThat(
            wrapper(
                "idcheck -n 0x01010001,0x01010002,0x01010004 -f ids; idcheck -n 7 || idcheck -h"))
        .startsWith(
            "0x01010001 BIO\n0x01010002 SIO\n0x01010004 CN\n0x01010003 GIO\n0x01020003 CN\n")
        .contains("'7' is no node's ID", "Usage:");
  }
}
