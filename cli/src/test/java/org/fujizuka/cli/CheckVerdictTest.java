package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code check} tells a script that calls it, and what it must not flag. */
class CheckVerdictTest extends InWorkspace {
  @Test
  void theStatusIsThatOfTheWorstFinding() throws Exception {
    here.write("warned", "#PJM -L node=2\nmpiexec -n 1 a\n");
    here.write("fails", "#PJM -L node=2\nmpiexec -n 3 a\n");
    here.write("refused", "#PJM -L node=0\n");
    assertThat(here.fujizuka("check", "warned").exits(0).text()).contains("warning");
    assertThat(
            here.fujizuka("check", "--json", "result.json", "fails", "warned")
                .exits(1)
                .field("status"))
        .isEqualTo("accepted");
    here.fujizuka("check", "fails", "refused").exits(2);
  }

  @Test
  void theJobsOwnMemoryLimitAndChargeAndEachVariableThatItLacksCount() throws Exception {
    here.write("job.sh", "STEPS=${STEPS:-10}\nSIZE=1; echo $SIZE\nmpiexec -n 1 a\n");
    here.environment.putAll(Map.of("STEPS", "500", "SIZE", "2"));
    assertThat(
            here.fujizuka("check", "-L", "node=2,rg=spot-small,elapse=1h-12h", "job.sh")
                .exits(0)
                .text())
        .contains("reads $STEPS", "up to 0.0 node-hours")
        .doesNotContain("$SIZE");
    assertThat(here.fujizuka("check", "-L", "node-mem=1", "job.sh").exits(1).text())
        .contains("MPI_Init alone needs");
    here.fujizuka("check", "--llio", "cn-cache-size=40Gi", "job.sh").exits(1);
  }

  @Test
  void nodesThatMayBeInUseAreNotFlagged() throws Exception {
    here.write("first", "(0)\n");
    here.write("second", "(1)\n");
    here.write("free", "core=48\n");
    here.write("inner", "mpiexec a\n");
    List<String> words = new ArrayList<>(List.of("check", "-L", "node=2"));
    for (String body :
        List.of(
            "mpiexec -n 1 a; [ -e x ] && mpiexec b",
            "mpiexec -vcoordfile first a & mpiexec -vcoordfile second a; wait; mpiexec -n 1 a",
            "mpiexec -vcoordfile free a & mpiexec -vcoordfile free a",
            "mpiexec $OPTIONS a & mpiexec -vcoordfile first a",
            "mpiexec -n $(cat n) a",
            "#PJM --mpi shape=1\nmpiexec a",
            "./inner",
            "source inner",
            "python3 driver.py",
            "$LAUNCH a",
            "sh -c 'mpiexec a'")) {
      words.add("job" + words.size());
      here.write(words.getLast(), body + "\n");
    }
    assertThat(here.fujizuka(words.toArray(String[]::new)).exits(0).text())
        .doesNotContain("no command uses", "PLE 0008");
  }
}
