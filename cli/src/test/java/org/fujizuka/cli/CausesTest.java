package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the page says first about a C program with one planted cause. */
class CausesTest extends WithBrowser {
  @BeforeEach
  void buildTheProgram() throws Exception {
    build("planted.c", "-Kfast,openmp");
  }

  private static String lineOf(String cause) throws Exception {
    List<String> lines = Files.readAllLines(SOURCES.resolve("planted.c"));
    return "planted.c:"
        + IntStream.rangeClosed(1, lines.size())
            .filter(line -> lines.get(line - 1).matches(".*; /\\* .*\\b" + cause + "\\b.*"))
            .findFirst()
            .orElseThrow();
  }

  private Workspace.Run planted(String cause, String nodes, int threads) throws Exception {
    return report(
        "#PJM -L node=%s:torus\nexport OMP_NUM_THREADS=%d\nmpiexec ./planted %s\n"
            .formatted(nodes, threads, cause));
  }

  @ParameterizedTest
  @CsvSource({
    "imbalance, 2x3x2, Load imbalance, Rank 5",
    "map, 2x6x4, A bad rank map, hops",
    "stall, 2, A rendezvous stalls, MPI_Waitall",
    "writes, 2, Many small writes, cells.*.log",
    "serial, 4, A serial region, refine_mesh"
  })
  void theFirstFindingNamesTheCauseAndItsLine(
      String cause, String nodes, String title, String detail) throws Exception {
    Workspace.Run run = planted(cause, nodes, 1);
    assertThat(browser.texts("#causes li").getFirst())
        .startsWith(title)
        .contains(", at " + lineOf(cause) + ". ", detail);
    assertThat(run.json().at("/report/causes/0/source").asText()).isEqualTo(lineOf(cause));
    wasQuiet();
    if (cause.equals("writes")) {
      assertThat(browser.text("sections")).containsPattern("\\d+ changes were tried");
      assertThat(here.read("cells.1.log").lines()).as("the trials append nothing").hasSize(5 * 100);
    }
  }

  @Test
  void theWaitsOfAJobThatIsKilledAreNotTheCollectivesOwnTime() throws Exception {
    here.script("#PJM -L node=4,elapse=1:00\nmpiexec ./planted sleep\n", "--report", "page.html")
        .exits(1);
    open();
    assertThat(browser.texts("#causes li"))
        .singleElement()
        .asString()
        .startsWith("Ranks sleep")
        .contains("100 % of the launch", "rank 1");
  }

  @Test
  void aLoopOnOneOfManyThreadsIsASerialRegion() throws Exception {
    planted("threads", "2", 12);
    assertThat(browser.texts("#causes li").getFirst())
        .startsWith("A serial region: one thread")
        .contains(lineOf("computation"));
  }

  @Test
  void aProgramThatMostlyComputesShowsThatShareAndHowItWasTimed() throws Exception {
    Workspace.Run run = planted("computation", "4", 1);
    assertThat(browser.texts("#causes li").getFirst())
        .startsWith("Computation, at " + lineOf("computation"));
    assertThat(browser.seconds("#split-legend > span", "computation"))
        .isCloseTo(run.programSeconds(), withinPercentage(3));
    assertThat(browser.text("timing-note"))
        .contains("counted in the program", "the model of the processor");
    assertThat(browser.text("causes") + browser.text("sections")).doesNotContain("MPI_", "-mca");
  }
}
