package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** All that a job runs lives in the job's time. */
class ScriptClockTest extends WithNativePrograms {
  private static final String TOOK =
      """
      #PJM -L elapse=1:00:00
      took() { echo "$1 $(($(date +%s) - since))"; since=$(date +%s); }
      since=$(date +%s)
      """;

  @Test
  void theShellAndItsCommandsFollowTheJobsClock() throws Exception {
    String script =
        TOOK
            + """
            date -u +'%F %T'
            /bin/sleep 7; took "path $SECONDS ${EPOCHREALTIME%???}"
            TIMEFORMAT='%R %U %S'; time sleep 2m; took time
            timeout 5 sleep 100; took "timeout $?"
            timeout 5 sleep 5; took "in time $?"
            read -rt 3 < <(sleep 9); took "read $?"
            env -i /bin/sleep 4; took cleared
            LD_PRELOAD=libm.so.6 sh -c 'sleep 4'; took overwritten
            perl -e 'select undef, undef, undef, 1; $SIG{ALRM} = sub {}; alarm 3; sleep 100'; took perl
            end=$((SECONDS + 5)); while ((SECONDS < end)); do :; done; took busy
            for i in 1 2 3 4 5 6; do (sleep 1; printf $i) & done; wait; took ' tied'
            mpiexec -std-proc rank sh -c 'date +%s; timeout 20 sleep 30; date +%s'
            echo $(($(tail -1 rank.1.0) - $(head -1 rank.1.0))) $EPOCHREALTIME
            """;
    Workspace.Run first = here.script(script).exits(0);
    assertThat(here.read("job.sh.1.out"))
        .startsWith(
            """
            2021-03-09 00:00:00
            path 7 1615248007.000 7
            time 120
            timeout 124 5
            in time 0 5
            read 142 3
            cleared 4
            overwritten 4
            perl 4
            busy 5
            123456 tied 1
            20 16\
            """);
    assertThat(here.read("job.sh.1.err")).isEqualTo("120.000 0.000 0.000\n");
    assertThat(here.script(script).exits(0).field("seconds")).isEqualTo(first.field("seconds"));
    assertThat(here.read("job.sh.2.out")).isEqualTo(here.read("job.sh.1.out"));
  }

  @Test
  void aJvmSanitisedProgramsAndALoopAroundDateAllEnd() throws Exception {
    here.write(
        "Nap.java",
        "class Nap { public static void main(String[] a) throws Exception { Thread.sleep(20000); }"
            + " }");
    here.write("nap.c", "#include <unistd.h>\nint main(void) { return NAP; }\n");
    here.environment.put(
        "FUJIZUKA_TEST_JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Workspace.Run run =
        here.script(
                TOOK
                    + """
                    LC_ALL=C.UTF-8 timeout 100 "$FUJIZUKA_TEST_JAVA" Nap.java; took "java $?"
                    gcc -fsanitize=address -DNAP="sleep(3)" nap.c -o nap && ASAN_OPTIONS= ./nap; took "sanitised $?"
                    gcc -static -DNAP="usleep(300000)" nap.c -o nap && timeout 600 ./nap; took "static $?"
                    until (($(date +%s%3N) >= since * 1000 + 100)); do :; done
                    """)
            .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("java 0 20\nsanitised 0 3\nstatic 0 0\n");
    assertThat(here.read("job.sh.1.err")).isEmpty();
    assertThat(run.json().get("seconds").asDouble()).isEqualTo(23.1);
  }

  @Test
  void aScriptWatchesItsOwnLimit() throws Exception {
    build("signals.c");
    here.program("Hang", "", "world.recv(Buffer.ofSize(8), Comm.ANY_SOURCE, 0);");
    Workspace.Run run =
        here.script(
                TOOK
                    + """
                    timeout 20 mpiexec ./signals wait; took "stopped $?"
                    timeout 30 mpiexec Hang.java; took "hung $?"
                    mpiexec builtin:patterns allreduce 1 8 && echo second launch ran
                    """)
            .exits(1);
    assertThat(here.read("job.sh.1.out"))
        .isEqualTo("stopped 124 20\nhung 124 30\nsecond launch ran\n");
    assertThat(run.field("status")).isEqualTo("deadlock");
  }

  @Test
  void timeoutEndsAnEndlessLoop() throws Exception {
    Workspace.Run run =
        here.script("timeout 2 bash -c 'while :; do :; done'; echo $? $SECONDS\n").exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("124 2\n");
    assertThat(run.text()).contains("bash computed for over 10 s");
  }

  @Test
  void aRanksChildrenThreadsAndTimersLiveInItsTimeOnAnyHosts() throws Exception {
    build("signals.c");
    String script =
        """
        #PJM -L node=24,elapse=10:00
        mpiexec -n 13 -std-proc rank ./signals time; cat rank.1.0; rm rank.1.0
        since=$SECONDS; mpiexec ./signals watchdog; echo $? $((SECONDS - since > 4 && SECONDS - since < 8))
        """;
    Workspace.Run alone = here.script(script).exits(1);
    assertThat(here.read("job.sh.1.out"))
        .isEqualTo(
            """
            system 0 30.00
            popen 0 2.00
            fork 1 3.00
            early 0 3.00
            late 1 2.00
            thread 0 5.00
            sleep 8 2.00
            pause -1 3.00
            interval 4 4.50
            barrier 2 6.00
            poll 0 4.00
            timerfd 1 3.00
            timer 1 8.00
            condition 1 9.00
            142 1
            """);
    Workspace.Run spread = here.script(script, "--local-workers=2").exits(1);
    assertThat(here.read("job.sh.2.out")).isEqualTo(here.read("job.sh.1.out"));
    assertThat(spread.field("digest")).isEqualTo(alone.field("digest"));
  }
}
