package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ReportTest extends WithBrowser {
  @Test
  void everyControlRedrawsItsChartWithNoErrorAndNoNetwork() throws Exception {
    here.script(
            """
            #PJM -L node=4x6x4:torus
            mpiexec builtin:patterns allreduce 1 8
            mpiexec '%s' 2 1000000
            """
                .formatted(Workspace.example("Halo.java")),
            "--report",
            "page.html")
        .exits(0);
    open();
    assertThat(browser.text("status")).isEqualTo("completed");
    assertThat(browser.text("causes"))
        .startsWith("A bad rank map")
        .contains("MPI_Waitall", "line 3: mpiexec");
    redraws("timeline", () -> browser.element("timeline-ranks").sendKeys("0-20"));
    redraws("matrix", () -> browser.element("logarithmic").click());
    redraws("torus", () -> browser.element("slice").sendKeys(Keys.RIGHT));
    redraws("torus", () -> browser.choose("colour", 1));
    redraws("torus", () -> browser.choose("colour", 2));
    redraws("hops", () -> browser.choose("counted", 1));
    redraws("shares", () -> browser.choose("launch", 0));
    assertThat(browser.count("#split canvas, #memory canvas, #sios canvas, #directions canvas"))
        .isEqualTo(4);
    wasQuiet();
  }

  @Test
  void aDeadlockComesFirstAndMarkupInANameStaysText() throws Exception {
    String name = "a<img src=x onerror=alert(1)><!--<script>$1";
    here.write("refused.sh", "#PJM -L node=100000\n#PJM --</script><img>\n");
    here.run("refused.sh", "--report", "page.html", "-N", name, Workspace.example("deadlock.sh"))
        .exits(2);
    open();
    assertThat(browser.text("title")).contains(name);
    assertThat(browser.text("status")).isEqualTo("deadlock");
    assertThat(browser.text("findings")).contains("wait in MPI_Send");
    browser.choose("job", 1);
    assertThat(browser.text("status")).isEqualTo("refused");
    assertThat(browser.text("findings")).contains("</script><img>");
    assertThat(browser.count("img")).isZero();
    wasQuiet();
  }

  @Test
  void thePageDrawsEveryKindOfBlockOfASectionAsText() throws Exception {
    here.script("#PJM -L node=2\nmpiexec builtin:imb PingPong 8\n", "--report", "page.html")
        .exits(0);
    String section =
        """
        {"title": "<i>Title", "blocks": [
          {"kind": "NOTE", "texts": [["<i>note"]]},
          {"kind": "HEADING", "texts": [["<i>heading"]]},
          {"kind": "PARAGRAPH", "texts": [["run ", "<i>this"]]},
          {"kind": "TABLE", "texts": [["name", "value"], ["<i>cell", "1"]]}]}
        """;
    String page = here.read("page.html");
    here.write(
        "page.html",
        page.replaceFirst("\"sections\":\\[", "\"sections\":[" + section + "],\"replaced\":["));
    open();
    assertThat(browser.text("sections").lines())
        .containsExactly(
            "<i>Title", "<i>note", "<i>heading", "run <i>this", "name value", "<i>cell 1");
    assertThat(browser.count("#sections code, #sections th, #sections i")).isEqualTo(1 + 2);
    wasQuiet();
  }

  @Test
  void variantsAreRankedInTheTableTheCsvAndThePage() throws Exception {
    here.write("job.sh", "#PJM -L node=2x3x2:torus\nmpiexec builtin:patterns alltoall 1 100000\n");
    String text =
        here.fujizuka(
                "compare",
                "job.sh",
                "--vary",
                "node=4x3x2,2x3x2,999x3x2",
                "--vary",
                "env.NOTE==1+<b>",
                "--csv",
                "table.csv",
                "--report",
                "page.html")
            .exits(0)
            .text();
    assertThat(text)
        .containsSubsequence(
            "time/s", "2x3x2:torus", "(1)", "4x3x2:torus", "(2)", "999x3x2:torus", "refused");
    assertThat(
            here.read("table.csv")
                .lines()
                .skip(1)
                .map(line -> line.replaceFirst("(?<=completed|refused).*", "")))
        .containsExactly(
            "2x3x2:torus,'=1+<b>,completed",
            "4x3x2:torus,'=1+<b>,completed",
            "999x3x2:torus,'=1+<b>,refused");
    open();
    assertThat(browser.text("variants")).containsSubsequence("2x3x2:torus =1+<b>", "4x3x2:torus");
    redraws("ranking", () -> browser.choose("measure", 1));
    wasQuiet();
  }

  @Test
  void recordingChangesNoResultAndIsTheSameOnAnyPartitions() throws Exception {
    here.program(
        "Work",
        "",
        """
        mpi.compute(1e-3 * (world.rank() + 1));
        world.allreduce(Buffer.ofSize(80_000, Datatype.DOUBLE), Buffer.ofSize(80_000, Datatype.DOUBLE), Op.SUM);
        """);
    JsonNode plain = here.script("#PJM -L node=4x3x2:torus\nmpiexec Work.java\n").exits(0).json();
    List<String> pages = new ArrayList<>();
    for (String cut : List.of("--partitions=1", "--local-workers=2")) {
      here.finish(here.start("bash", "-c", "rm -rf job.sh.* output.*")).exits(0);
      ObjectNode recorded =
          (ObjectNode)
              here.run(
                      "job.sh",
                      cut,
                      "--report",
                      "page.html",
                      "--trace",
                      "trace.json",
                      "--trace-ranks",
                      "0,22-23")
                  .exits(0)
                  .json();
      assertThat(recorded.remove(List.of("report", "index"))).isEqualTo(plain);
      pages.add(here.read("result.json") + here.read("trace.json") + here.read("page.html"));
    }
    assertThat(pages.getLast().equals(pages.getFirst())).as("the same files").isTrue();

    Map<Integer, BigDecimal> ends = new HashMap<>();
    Map<Integer, Double> computed = new HashMap<>();
    for (JsonNode event :
        new ObjectMapper().readTree(here.read("trace.json")).path("traceEvents")) {
      if (event.path("ph").asText().equals("X")) {
        int rank = event.path("tid").asInt() - 1;
        BigDecimal from = event.path("ts").decimalValue();
        assertThat(from).isGreaterThanOrEqualTo(ends.getOrDefault(rank, BigDecimal.ZERO));
        ends.put(rank, from.add(event.path("dur").decimalValue()));
        if (event.path("cat").asText().equals("computation")) {
          computed.merge(rank, event.path("dur").asDouble(), Double::sum);
        }
      }
    }
    assertThat(computed).isEqualTo(Map.of(0, 1_000.0, 22, 23_000.0, 23, 24_000.0));
  }
}
