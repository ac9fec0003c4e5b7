package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StrayWriteTest extends InWorkspace {
  @Test
  void aRankThatOverwritesItsCallsFailsByItselfAndNotTheEmulator() throws Exception {
    here.write(
        "stray.c",
        """
        #include <mpi.h>
        #include <signal.h>
        #include <stdio.h>
        #include <string.h>
        int main(int count, char **arguments) {
          char line[999];
          long *shared = 0;
          MPI_Init(&count, &arguments);
          FILE *maps = fopen("/proc/self/maps", "r");
          while (fgets(line, sizeof line, maps))
            if (strstr(line, "memfd:fujizuka ")) sscanf(line, "%p", &shared);
          if (!shared) return 7;
          /* The length of the calls, and all of the first. */
          shared[1] = 1000;
          for (int at = 17; at < 30; at++) shared[at] = 2000000000;
          if (count > 1) *(volatile int *)0 = 1;
          return MPI_Finalize();
        }
        """);
    here.fujizuka("mpifccpx", "stray.c", "-o", "stray").exits(0);
    for (String argument : List.of("", "and-crashes")) {
      assertThat(here.script("#PJM -L node=1\nmpiexec ./stray " + argument + "\n").exits(1).text())
          .contains("rank 0 died of signal 11");
    }
  }
}
