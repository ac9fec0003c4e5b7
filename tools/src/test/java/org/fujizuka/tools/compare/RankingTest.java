package org.fujizuka.tools.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.config.accuracy.ErrorFactors;
import org.fujizuka.runtime.result.Uncertainty;
import org.fujizuka.runtime.submission.Variation;
import org.junit.jupiter.api.Test;

class RankingTest {
  private static RunSummary run(Outcome outcome, double seconds, int nodes, long bytes) {
    return run(outcome, "ring", seconds, nodes, bytes);
  }

  private static RunSummary run(
      Outcome outcome, String operation, double seconds, int nodes, long bytes) {
    return new RunSummary(
        Optional.of("1"),
        outcome,
        0,
        seconds,
        Uncertainty.ZERO.plus(operation, new ErrorFactors(0.8, 1.25), seconds),
        seconds,
        nodes,
        bytes,
        150 * seconds * nodes,
        false,
        List.of());
  }

  private static RunSummary run(double seconds, int nodes, long bytes) {
    return run(Outcome.COMPLETED, seconds, nodes, bytes);
  }

  private static VariantResult row(String value, RunSummary... runs) {
    return new VariantResult(new Variant(Map.of("env.X", value), Variation.NONE), List.of(runs));
  }

  private static Ranking ranking(Measure order, VariantResult... rows) {
    Ranking ranking = new Ranking(order);
    List.of(rows).forEach(ranking::add);
    return ranking;
  }

  /** The example of docs/tuning.md. */
  @Test
  void theFasterVariantCanCostMore() {
    VariantResult small = row("small", run(3_600, 96, 1));
    VariantResult large = row("large", run(2_400, 192, 1));
    assertThat(small.median(Measure.NODE_HOURS)).isEqualTo(96);
    assertThat(large.median(Measure.NODE_HOURS)).isEqualTo(192 * 2 / 3.0);
    assertThat(ranking(Measure.TIME, small, large).rows()).containsExactly(large, small);
    assertThat(ranking(Measure.NODE_HOURS, large, small).rows()).containsExactly(small, large);
  }

  @Test
  void seedsGiveTheMedianAndTheRange() {
    VariantResult row = row("x", run(9, 1, 1), run(1, 1, 1), run(4, 1, 1), run(2, 1, 1));
    assertThat(List.of(row.least(Measure.TIME), row.median(Measure.TIME), row.most(Measure.TIME)))
        .containsExactly(1.0, (2 + 4) / 2.0, 9.0);
  }

  @Test
  void aVariantThatFailsOnAnySeedComesLastHoweverFastItIs() {
    VariantResult hangs = row("hangs", run(1, 1, 1), run(Outcome.DEADLOCK, 1, 1, 1));
    VariantResult slow = row("slow", run(100, 1, 1));
    Ranking ranking = ranking(Measure.TIME, hangs, slow);
    assertThat(ranking.rows()).containsExactly(slow, hangs);
    assertThat(hangs.outcome()).isEqualTo(Outcome.DEADLOCK);
    assertThat(ranking.rows())
        .extracting(row -> ranking.place(row, Measure.TIME))
        .containsExactly(1, 2);
  }

  @Test
  void equalTimesShareAPlaceAndSoDoesMemoryWithinOnePercent() {
    Ranking ranking =
        ranking(
            Measure.TIME,
            row("a", run(1, 1, 1_000)),
            row("b", run(1, 1, 1_009)),
            row("c", run(2, 1, 1_030)));
    for (Measure measure : List.of(Measure.TIME, Measure.MEMORY)) {
      assertThat(ranking.rows())
          .extracting(row -> ranking.place(row, measure))
          .containsExactly(1, 1, 3);
    }
  }

  @Test
  void otherAlgorithmsShareAPlaceWhileTheirRangesOverlap() {
    Ranking ranking =
        ranking(
            Measure.TIME,
            row("a", run(Outcome.COMPLETED, "ring", 10, 1, 1)),
            row("b", run(Outcome.COMPLETED, "tree", 15, 1, 1)),
            row("c", run(Outcome.COMPLETED, "line", 16, 1, 1)));
    // 10 x 1.25 is above 15 x 0.8, and below 16 x 0.8.
    assertThat(ranking.rows())
        .extracting(row -> ranking.place(row, Measure.TIME))
        .containsExactly(1, 1, 2);
    assertThat(RankingText.table(ranking).toList().getLast())
        .contains("any of them may be the best");
  }

  @Test
  void lessOfTheSameOperationIsBetterHoweverLittle() {
    Ranking ranking = ranking(Measure.TIME, row("a", run(10, 1, 1)), row("b", run(10.1, 1, 1)));
    assertThat(ranking.rows())
        .extracting(row -> ranking.place(row, Measure.TIME))
        .containsExactly(1, 2);
    assertThat(RankingText.table(ranking)).hasSize(3);
  }

  @Test
  void theCsvHasPlainNumbersAndNoFormula() throws IOException {
    StringWriter csv = new StringWriter();
    RankingText.writeCsv(
        csv,
        ranking(
            Measure.TIME,
            row("=1+1", run(1_800, 4, 1_024)),
            row("-5", run(Outcome.ELAPSE_LIMIT, 60, 4, 1))));
    assertThat(csv.toString().lines().skip(1))
        .containsExactly(
            "'=1+1,completed,1800,1800,1800,1800,4,2,1024,1,1,1,1,false,1,0,1080000,150,1,",
            "-5,elapse-limit,,,,,,,,,,,1,false,1,0,,,,");
  }
}
