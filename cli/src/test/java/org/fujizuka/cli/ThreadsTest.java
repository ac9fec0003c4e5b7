package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** How the clocks of a process's threads meet the job's. */
class ThreadsTest extends WithNativePrograms {
  @Test
  void threadsOverlapWithCallsAndSleepsAndReachTheElapseLimit() throws Exception {
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=2,elapse=1:00
                SOURCES="%s"
                mpifccpx -O2 -g -Kopenmp "$SOURCES/calls.c" -o calls
                gcc -fopenmp -shared -fPIC "$SOURCES/module.c" -o module.so
                gcc "$SOURCES/module.c" -o module -ldl
                ./module
                mpiexec -std-proc printed ./calls
                cat printed.*
                sleep $((58 - SECONDS))
                mpiexec ./calls never-end
                """
                    .formatted(SOURCES.resolve("threads")))
            .exits(1);
    assertThat(here.read("job.sh.1.out"))
        .isEqualTo(
            """
            module 45
            overlap 20 ms, 0
            3 2 1 0 sleeps 45 ms, 0
            monitor 100 ms, 10
            time limit 2000 ms, 1
            child 50 ms, 5
            """);
    assertThat(run.field("status")).isEqualTo("elapse-limit");
    assertThat(run.text())
        .contains(
            "rank 0 was in computation at calls.c:17", "rank 1 was in computation at calls.c:90");
  }

  @Test
  void aHeapInOneCmgIsNamedAndEvenAVeryShortProgramTakesItsTime() throws Exception {
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1
                cat > fill.c <<'END'
                #include <stdlib.h>
                double *values;
                int main(int count, char **words) {
                  int n = atoi(words[1]);
                  values = malloc(n * sizeof *values);
                #pragma omp parallel for
                  for (int i = 0; i < n; i++) values[i] = i;
                }
                END
                fcc -Kfast,openmp fill.c -o fill
                ./fill 262144
                """)
            .exits(0);
    // Each line is read before it is written, and all cross a ring of 78 GB/s each way.
    double onTheRing = 262144 * 8 / 78e9;

    assertThat(run.text()).contains("fill.c:7: 8 lanes, limited by the ring between CMGs");
    assertThat(Double.parseDouble(run.field("seconds"))).isBetween(onTheRing, 1.5 * onTheRing);
  }
}
