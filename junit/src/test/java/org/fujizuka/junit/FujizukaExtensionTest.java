package org.fujizuka.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fujizuka.junit.JobAssertions.assertThatJob;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.fujizuka.cluster.Submission;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

@ExtendWith(FujizukaExtension.class)
class FujizukaExtensionTest {
  private static final Map<String, Path> SEEN = new HashMap<>();

  /** Surefire leaves nested classes out, so only the test below runs these. */
  @ExtendWith(FujizukaExtension.class)
  static class Passing {
    @BeforeAll
    static void forAll(JobDirectory jobs) {
      SEEN.put("class", jobs.path());
    }

    @BeforeEach
    void forEach(JobDirectory jobs) {
      SEEN.put("before", jobs.path());
    }

    @Test
    void passes(JobDirectory jobs) {
      SEEN.put("test", jobs.path());
      assertThat(jobs.path()).isEmptyDirectory();
    }
  }

  @ExtendWith(FujizukaExtension.class)
  static class Failing {
    @Test
    void fails(JobDirectory jobs) {
      SEEN.put("failed", jobs.path());
      assertThatJob(jobs.onNodes("999999").run(_ -> {})).completes();
    }
  }

  @ExtendWith(FujizukaExtension.class)
  static class Skipped {
    @Test
    void isSkipped(JobDirectory jobs) {
      SEEN.put("skipped", jobs.path());
      Assumptions.abort();
    }
  }

  private static TestExecutionSummary execute(Class<?> tests) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(tests)).build(),
            listener);
    return listener.getSummary();
  }

  @Test
  void aTestAndItsClassHaveDirectoriesOfTheirOwnThatAreRemoved() {
    assertThat(execute(Passing.class).getTestsSucceededCount()).isOne();
    assertThat(SEEN.get("test"))
        .isEqualTo(SEEN.get("before"))
        .isNotEqualTo(SEEN.get("class"))
        .doesNotExist();
    assertThat(SEEN.get("class")).doesNotExist();
  }

  @Test
  void aFailedTestKeepsItsDirectoryAndNamesIt() throws IOException {
    Throwable failure = execute(Failing.class).getFailures().getFirst().getException();
    assertThat(failure.getSuppressed()[0]).hasMessageEndingWith(SEEN.get("failed").toString());
    assertThat(Files.deleteIfExists(SEEN.get("failed"))).isTrue();
  }

  @Test
  void aScriptRunsAmongTheFilesThatWereCopied(JobDirectory jobs, @TempDir Path sources)
      throws IOException {
    Path script =
        Files.writeString(
            sources.resolve("job.sh"), "#PJM -L node=1,elapse=10:00\ncat input/deep/a\n");
    Files.writeString(
        Files.createDirectories(sources.resolve("input/deep")).resolve("a"), "copied");
    Submission job = jobs.copyIn(script, sources.resolve("input")).script("job.sh");
    assertThat(assertThatJob(job).completes().results().getFirst().scriptOutput())
        .isEqualTo("copied");
  }

  @Test
  void aLimitHoldsForEveryPartOfABulkJob(JobDirectory jobs) throws IOException {
    Files.writeString(
        jobs.path().resolve("bulk.sh"),
        "#PJM -L elapse=10:00 --bulk --sparam 0-1\nsleep $((PJM_BULKNUM * 20))\n");
    JobAssertions parts =
        assertThatJob(jobs.script("bulk.sh")).takesLessThan(Duration.ofSeconds(21));
    assertThatThrownBy(() -> parts.takesLessThan(Duration.ofSeconds(5)))
        .hasMessageStartingWith("bulk.sh (job 1[1]) should take less");
  }

  @Test
  void aSkippedTestLeavesNoDirectory() {
    assertThat(execute(Skipped.class).getTestsAbortedCount()).isOne();
    assertThat(SEEN.get("skipped")).doesNotExist();
  }
}
