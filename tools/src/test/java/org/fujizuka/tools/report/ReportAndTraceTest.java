package org.fujizuka.tools.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.cluster.Program;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportAndTraceTest {
  private static final Scenario FOUR = Scenario.onNodes("4:torus");
  private static final Program RANK_PLUS_ONE_SECONDS = mpi -> mpi.compute(mpi.world().rank() + 1);

  @TempDir Path directory;

  private JsonNode pageData(Result... results) throws IOException {
    Report.write(directory.resolve("page.html"), List.of(results));
    String page = Files.readString(directory.resolve("page.html"));
    int start = page.indexOf('>', page.indexOf("id=\"data\"")) + 1;
    return new ObjectMapper().readTree(page.substring(start, page.indexOf('<', start)));
  }

  @Test
  void thePageHasTheMeanRanksComputationAndEachRanks() throws IOException {
    JsonNode job = pageData(FOUR.recorded().run(RANK_PLUS_ONE_SECONDS)).at("/jobs/0");
    assertThat(job.at("/status").asText()).isEqualTo("completed");
    assertThat(job.at("/times/0").asDouble()).isEqualTo((1 + 2 + 3 + 4) / 4.0);
    assertThat(job.at("/launches/0/rankTimes/times"))
        .extracting(rank -> rank.get(0).asDouble())
        .containsExactly(1.0, 2.0, 3.0, 4.0);
  }

  @Test
  void aRefusedJobsMarkupStaysInsideTheData() throws IOException {
    Result refused = Scenario.onNodes("</script>").recorded().run(RANK_PLUS_ONE_SECONDS);
    JsonNode job = pageData(refused).at("/jobs/0");
    assertThat(job.at("/status").asText()).isEqualTo("refused");
    assertThat(job.at("/findings/0/message").asText()).contains("</script>");
  }

  @Test
  void theTraceHasTheChosenRanksInMicroseconds() throws IOException {
    List<Result> results = List.of(FOUR.recorded(0, 2).run(RANK_PLUS_ONE_SECONDS));
    Path file = directory.resolve("trace.json");
    Trace.write(file, results);
    Map<Integer, Double> computed = new HashMap<>();
    for (JsonNode event : new ObjectMapper().readTree(file.toFile()).path("traceEvents")) {
      if (event.path("cat").asText().equals("computation")) {
        computed.merge(event.path("tid").asInt() - 1, event.path("dur").asDouble(), Double::sum);
      }
    }
    assertThat(computed).isEqualTo(Map.of(0, 1e6, 2, 3e6));
    assertThat(Trace.lastRank(results)).hasValue(3);
  }

  @Test
  void aJobThatWasNotRecordedIsRefused() {
    List<Result> results = List.of(FOUR.run(RANK_PLUS_ONE_SECONDS));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Report.write(directory.resolve("page.html"), results))
        .withMessageContaining("recorded()");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aFileOfAnotherKindIsNeverReplaced() throws IOException {
    Path notes = Files.writeString(directory.resolve("notes"), "mine");
    List<Result> results = List.of(FOUR.recorded().run(RANK_PLUS_ONE_SECONDS));
    assertThatIllegalArgumentException().isThrownBy(() -> Report.write(notes, results));
    assertThat(notes).hasContent("mine");
  }
}
