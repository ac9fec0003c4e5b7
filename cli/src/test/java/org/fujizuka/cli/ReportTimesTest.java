package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;

/** How the page accounts for a job's time: among ranks, launches and files. */
class ReportTimesTest extends WithBrowser {
  private static double share(String part) {
    return browser.seconds("#split-legend > span", part);
  }

  @Test
  void aRankThatHasEndedIsIdleAndNotStartingUp() throws Exception {
    here.program("Early", "", "mpi.compute(world.rank() == 0 ? 100 : 1);");
    Workspace.Run run = report("#PJM -L node=4,elapse=10:00\nmpiexec Early.java\n");
    assertThat(share("computation")).isCloseTo((100 + 3) / 4.0, within(0.01));
    assertThat(share("idle")).isCloseTo(3 * 99 / 4.0, within(0.01));
    assertThat(share("start-up"))
        .isLessThan(3)
        .isCloseTo(run.json().path("seconds").asDouble() - 100, within(0.01));
  }

  @Test
  void eachLaunchHasItsCommandAndLineAndOverlappingOnesCountOnce() throws Exception {
    here.program("Work", "", "mpi.compute(Integer.parseInt(args[0]));");
    Workspace.Run run =
        report(
            """
            #PJM -L node=2
            echo '(0)' >first; echo '(1)' >second
            mpiexec Work.java 10

            mpiexec --vcoordfile first Work.java 30 &
            mpiexec --vcoordfile second \\
              Work.java 20 &
            wait
            """);
    assertThat(browser.text("sections"))
        .containsSubsequence(
            "3 mpiexec Work.java 10 2",
            "10.00 s",
            "5 mpiexec --vcoordfile first Work.java 30 1",
            "30.00 s",
            "6 mpiexec --vcoordfile second Work.java 20 1",
            "20.00 s");
    assertThat(browser.texts("#launch option"))
        .hasSize(3)
        .anyMatch(each -> each.startsWith("line 6: mpiexec --vcoordfile second"));
    // The later launch starts a little after the other, and ends long before it.
    assertThat(browser.seconds("#facts > div", "in programs")).isCloseTo(10 + 30, within(0.2));
    assertThat(
            List.of("computation", "waiting", "I/O", "MPI library", "idle", "start-up").stream()
                .mapToDouble(ReportTimesTest::share)
                .sum())
        .isCloseTo(run.json().path("seconds").asDouble(), withinPercentage(0.1));
  }

  @Test
  void aJobThatWritesToTwoAreasShowsItsSlowPathsAndTheBusiestSio() throws Exception {
    here.program(
        "Write",
        "",
        """
        for (String path : new String[] {"/local/scratch", "結果." + world.rank()}) {
          try (OpenFile file = mpi.storage().create(path)) {
            file.write(Buffer.ofSize(path.startsWith("/") ? 1 << 20 : 200 << 20));
          }
        }
        """);
    report("#PJM -L node=4\n#PJM --llio localtmp-size=1Gi\nmpiexec Write.java\n");
    assertThat(browser.texts("#causes li").getFirst())
        .startsWith("File I/O, at Write.java:")
        .contains("結果.*");
    assertThat(browser.text("launch-sections"))
        .containsSubsequence(
            "Files", "結果.* FEFS's cache 4", "800.0 MiB", "/local/scratch node-local", "4.0 MiB")
        .containsPattern("The busiest SIO is node 0x\\w{8}");
    assertThat(browser.find("結果.3")).startsWith("file ").contains("結果.3", "rank 3", "200 MiB");
    assertThat(browser.count("#found-timeline canvas")).isOne();
    wasQuiet();
  }
}
