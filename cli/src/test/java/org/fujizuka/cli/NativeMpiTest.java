package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Fujitsu's extensions, threads and long arrays of requests, in C and Fortran. */
class NativeMpiTest extends WithNativePrograms {
  private static final String SHOW = "\ncat output.$PJM_JOBID/0/*/stdout.*\n";

  @Test
  void theExtensionsAreThoseOfTheGuide() throws Exception {
    build("extensions.c");
    build("sections.f90", "-O0");
    here.script(
            """
            #PJM -L node=2x3
            mpiexec ./extensions
            mpiexec -mca mpi_print_stats 3 ./sections\
            """
                + SHOW)
        .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("checked\n7 15 T F T\n");
    assertThat(here.read("output.1/0/2/stderr.2.0"))
        .contains("first", "a name of more than thirty let")
        .doesNotContain("letters");

    here.script("#PJM -L node=3 --mpi shape=2\nmpiexec ./extensions spawn" + SHOW).exits(0);
    assertThat(here.read("job.sh.2.out")).isEqualTo("checked\n");
  }

  @Test
  void everyWayOfCompletingALongArrayReportsEachRequestOnce() throws Exception {
    build("requests.c");
    String ways = "Waitany Testany Waitsome Testsome Testall shrinking late";
    here.script("#PJM -L node=2\nmpiexec ./requests 300 " + ways + SHOW).exits(0);
    assertThat(here.read("job.sh.1.out"))
        .isEqualTo((ways + " ").replace(" ", " " + 300 * 301 / 2 + "\n"));
  }

  @Test
  void threadsThatTakeTurnsAreNoHangAndTwoAtOnceAreNamed() throws Exception {
    build("threads.c", "-pthread");
    // Polls that head for a hang grow longer, and 5,000 of them would take 1.5 ms.
    here.script("#PJM -L node=2\nmpiexec ./threads polling" + SHOW, "--compute", "none").exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("42 at level 2, 5000 polls in 0.5 ms\n");

    Workspace.Run run = here.script("#PJM -L node=2\nmpiexec ./threads overlapping\n").exits(1);
    assertThat(run.field("status")).isEqualTo("failed");
    assertThat(run.text())
        .contains(
            "rank 0 called MPI from a second thread while the first was in MPI_Waitall at",
            "MPI_THREAD_SERIALIZED");
  }

  @Test
  void aThreadAtRestDoesNotHideAHangInAProbe() throws Exception {
    build("threads.c", "-pthread");
    assertThat(here.script("#PJM -L node=2\nmpiexec ./threads hanging\n").exits(1).text())
        .contains("deadlock", "for a message from rank 1, tag 0", "Ranks in MPI_Iprobe have polled")
        .doesNotContain("MPI_Test");
  }

  @Test
  void theClockIsTheSameInJavaAndInC() throws Exception {
    here.write(
        "clock.c",
        """
        #include <mpi.h>
        #include <stdio.h>
        int main(void) {
          MPI_Init(NULL, NULL);
          double first = MPI_Wtime(), second = MPI_Wtime();
          int readings = 0;
          while (MPI_Wtime() < first + 1e-3) readings++;
          printf("%.0f %d\\n", 1e9 * (second - first), readings);
          return MPI_Finalize();
        }
        """);
    here.program(
        "Clock",
        "",
        """
        double first = mpi.wtime(), second = mpi.wtime();
        int readings = 0;
        while (mpi.wtime() < first + 1e-3) readings++;
        System.out.println(Math.round(1e9 * (second - first)) + " " + readings);
        """);
    here.script("mpicc clock.c -o clock\nmpiexec -n 1 ./clock\nmpiexec -n 1 Clock.java" + SHOW)
        .exits(0);
    assertThat(here.read("job.sh.1.out")).matches("(100 \\d{4}\n)\\1");
  }
}
