package org.fujizuka.tools.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
  /** One second that every rank spends, and 240 that the ranks share. */
  private static final Submission AMDAHL =
      Scenario.onNodes("12:torus")
          .recorded()
          .submit(mpi -> mpi.compute(1 + 240.0 / mpi.world().size()));

  @TempDir Path directory;

  private final List<String> events = new ArrayList<>();
  private final Compare.Listener listener =
      new Compare.Listener() {
        @Override
        public void onVariant(Variant variant) {
          events.add(variant.toString());
        }

        @Override
        public void onNotScattered(Variant variant) {
          events.add("once");
        }

        @Override
        public void onFinding(String jobName, Finding finding) {
          events.add(finding.severity().name());
        }

        @Override
        public void onResult(Result result) {
          events.add(result.outcome().name());
        }
      };

  @Test
  void javaCodeIsRankedAndItsResourceGroupFollowsItsNodes() throws IOException {
    Comparison sizes = Compare.of(AMDAHL).vary("node", "24", "0", "480", "-").run();
    assertThat(sizes.rows())
        .extracting(row -> row.variant().values().get("node"))
        .containsExactly("480:torus", "24:torus", "-", "0:torus");
    VariantResult best = sizes.best().orElseThrow();
    assertThat(best.programSeconds()).isCloseTo(1 + 240.0 / 480, within(0.01));
    assertThat(sizes.place(best, Measure.NODE_HOURS)).isEqualTo(3);
    assertThat(sizes.rows().getLast().outcome()).isEqualTo(Outcome.REFUSED);
    assertThat(sizes.exitStatus()).isZero();

    sizes.writeCsv(directory.resolve("table.csv"));
    sizes.writeReport(directory.resolve("page.html"));
    assertThat(Files.readAllLines(directory.resolve("table.csv"))).hasSize(1 + 4);
    String page = Files.readString(directory.resolve("page.html"));
    assertThat(page.indexOf("program: node=480:torus"))
        .as("the best variant stands before the first")
        .isBetween(0, page.indexOf("program: node=24:torus"));
  }

  @Test
  void everyCombinationRunsWithTheLastNameChangingFastest() {
    assertThat(
            Compare.of(AMDAHL)
                .vary("L.Freq", "2000", "2200")
                .vary("env.N", "1", "2", "1")
                .variants())
        .extracting(Variant::toString)
        .containsExactly(
            "freq=2000 env.N=1", "freq=2000 env.N=2", "freq=2200 env.N=1", "freq=2200 env.N=2");
  }

  @Test
  void onlyANoncontVariantRunsOnceForEachSeed() {
    Comparison modes =
        Compare.of(AMDAHL).vary("node", "12:noncont", "12:torus").seeds(2).listener(listener).run();
    assertThat(events)
        .containsExactly(
            "node=12:noncont", "COMPLETED", "COMPLETED", "node=12:torus", "once", "COMPLETED");
    assertThat(modes.rows()).extracting(VariantResult::runs).containsExactlyInAnyOrder(2, 1);
  }

  @Test
  void aScriptRunsInItsOwnDirectoryAndARepeatedFindingComesOnce() throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("job.sh"), "#PJM -L node=1,colour=red\nsleep \"$NAP\"\n");
    Submission job = Scenario.defaults().directory(directory).submitScript(script);
    Comparison naps = Compare.of(job).vary("env.NAP", "30", "10").listener(listener).run();
    assertThat(events)
        .containsExactly("env.NAP=30", "WARNING", "COMPLETED", "env.NAP=10", "COMPLETED");
    assertThat(
            naps.rows().getLast().median(Measure.TIME)
                - naps.rows().getFirst().median(Measure.TIME))
        .isCloseTo(30 - 10, within(1e-6));
    assertThat(naps.rows().getFirst().jobId()).hasValue("2");
    assertThat(directory.resolve("job.sh.2.out")).exists();
  }

  @Test
  void mistakesAreRefusedBeforeAnythingRuns() {
    Compare compare = Compare.of(AMDAHL).listener(listener);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compare.vary("nodes", "1"))
        .withMessageContaining("nearest is node");
    assertThatIllegalArgumentException().isThrownBy(() -> compare.vary("node"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compare.vary("node", "1").vary("L.node", "2"))
        .withMessageContaining("twice");
    assertThatIllegalArgumentException()
        .isThrownBy(compare.vary("mca.btl_tofu_eager_limit", "1", "big")::run)
        .withMessageContaining("'big'");
    assertThatIllegalArgumentException()
        .isThrownBy(compare.vary("node", "1", "2").seeds(501)::run)
        .withMessageContaining("1000 runs");
    assertThatIllegalArgumentException().isThrownBy(compare::run);
    assertThat(events).isEmpty();
  }

  @Test
  void aBulkJobIsRefused() {
    Submission bulk =
        Scenario.onNodes("1").pjsub("--bulk", "--sparam", "1-3").submitCommand("true");
    assertThatIllegalArgumentException()
        .isThrownBy(Compare.of(bulk).seeds(2).listener(listener)::run)
        .withMessageContaining("bulk job");
    assertThat(events).containsExactly("REFUSAL");
  }

  @Test
  void theSettingThatSavesEnergyDependsOnWhatLimitsTheWork() {
    Scenario node = Scenario.onNodes("1");
    assertThat(leastEnergy(node.submit(mpi -> mpi.compute(1e12, 1e13))))
        .isEqualTo(Map.of("freq", "2000", "eco_state", "2"));
    assertThat(leastEnergy(node.submit(mpi -> mpi.compute(1e13, 0))))
        .containsEntry("eco_state", "0");
  }

  private static Map<String, String> leastEnergy(Submission job) {
    Comparison settings =
        Compare.of(job)
            .vary("freq", "2000", "2200")
            .vary("eco_state", "0", "2")
            .by(Measure.ENERGY)
            .run();
    return settings.best().orElseThrow().variant().values();
  }
}
