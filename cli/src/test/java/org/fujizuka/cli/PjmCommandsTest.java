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
    here.write("job.sh", "until [[ -e gate ]]; do :; done; exit 3\n");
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
  void pjwaitAndPjstatAnswerAsTheManualSays() throws Exception {
    here.write("a.sh", "exit 2\n");
    here.write("b.sh", "#PJM --sparam sd=ec==1,2\n");
    here.write("held.sh", "until [[ -e gate ]]; do :; done; kill $$\n");
    String said =
        wrapper(
            """
            pjsub --step a.sh,b.sh,absent.sh; pjsub a.sh b.sh
            pjsub -z jid --step --sparam sn=4 a.sh,b.sh
            pjsub -z --bulk --sparam 1-3 -L rg=spot-small,elapse=1h-2h a.sh
            pjsub -z -N held -C '#X' held.sh
            echo any; pjwait -z -w waitany 3 1; pjwait -w waitnone 3; touch gate
            echo all; pjwait 1-9 77; pjwait '2[2-9]' 1_5
            echo chosen; pjstat -H -E --choose pc,nothing,jid --filter 'st=CCL+E.T,jid=-1' --sort jid:D
            pjstat -H --data --choose jnam,elpl,rscg --filter 'rscg=spot*'; pjstat -H --filter nothing=1
            pjstat -H day=1 -S 3; pjstat -s -v; pjstat -H --summary
            """);
    assertThat(said)
        .containsPattern("^\\[ERR.] PJM 0020 .*\n\\[ERR.] PJM 0023 .*\n1_4\n1_5\nany\n3 X - -\n")
        .contains(
            "all\n"
                + "1 - - -\n"
                + "1_4 0 2 0\n"
                + "1_5 6 0 0\n"
                + "2 - - -\n"
                + "3 0 143 15\n"
                + "2[2] 0 2 0\n"
                + "2[3] 0 2 0\n"
                + "1_5 6 0 0\n",
            "chosen\nPC  JOB_ID\n6   1_5\n0   1_4\n-   1\n",
            "H,JOB_NAME,ELAPSE_LIM,RSC_GRP\n,a.sh,0001:00:00-0002:00:00,spot-small\nJob Stat",
            "Node Statistical Information",
            "PJM 0202")
        .containsPattern("JOB NAME +: held\n(?s).*NODE NUM \\(ALLOC\\) +: 1")
        .containsPattern("\n +(0 +){8}3 +0 +3\ns +(0 +){8}5 +1 +6\n");
  }

  @Test
  void pjdelTakesOnePartOfABulkJobAndASpoolOfTheFirstReleaseOpens() throws Exception {
    here.write(
        "spool/1/job",
        "format=1\nnumber=1\nmodel=NM\nfirst=0\nlast=0\nname=old\nelapse=259200\nnodes=12\n"
            + "jnam=\npid=1\npid-start=never\n");
    here.write("spool/1/state.0", "format=1\nstate=EXT\nexit=3\ncode=0\nstarted=01/02 03:04:05\n");
    here.write("job.sh", "touch begun; until [[ -e gate ]]; do :; done\n");
    String said =
        wrapper(
            """
            pjsub -z --bulk --sparam 0-1 job.sh
            until [[ -e begun ]]; do sleep 0.1; done
            pjdel -R Typo '2[0]' 5-9 7; pjwait -z '2[0]'; touch gate
            pjwait 1 '2[0-1]' | cut -d' ' -f1,2; pjstat -H -E -v; pjstat -H -s 1
            """);
    assertThat(said)
        .contains("Accepted job 2[0].\n[ERR.] PJM 0112 pjdel Job 7 ", "\n1 0\n2[0] 1\n2[1] 0\n")
        .containsPattern("\n1 +old +NM EXT .* 01/02 03:04:05 +- +0072:00:00 12 ")
        .containsPattern("\n2\\[0] .* CCL .* Typo\n")
        .containsPattern("EXIT CODE +: 3");
  }

  @Test
  void anInteractiveJobTalksToTheTerminal() throws Exception {
    here.write("job.sh", "echo $PJM_ENVIRONMENT $PJM_RSCGRP; mpiexec printenv PMIX_RANK | tac\n");
    String said =
        wrapper(
            """
            pjsub --interact -L node=2 job.sh
            echo 'mpiexec builtin:patterns allreduce 1 8; exit' | pjsub --interact
            echo 'sleep 11' | pjsub --interact || echo $?
            """);
    assertThat(said)
        .startsWith(
            """
            [INFO] PJM 0000 pjsub Job 1 submitted.
            [INFO] PJM 0081 .connected.
            [INFO] PJM 0082 pjsub Interactive job 1 started.
            INTERACT int
            1
            0
            [INFO] PJM 0083 pjsub Interactive job 1 completed.
            """)
        .contains("allreduce ranks=1")
        .containsPattern("completed.\n.*limit of 10 s.*\n1\n$");
    assertThat(here.directory.toFile().list()).containsExactlyInAnyOrder("job.sh", "terminal");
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
