package org.fujizuka.cli;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins every line of {@code fujizuka validate}, as {@link PinnedResultsTest} does the examples. */
class AccuracyTest extends InWorkspace {
  @ParameterizedTest
  @ValueSource(strings = {"mpi", "storage", "start-up", "applications"})
  void theValidationKeepsItsErrors(String suite) throws Exception {
    here.compileFully();
    // The MPI suite takes over four minutes of a slow core, which other tests share.
    here.patience = Duration.ofMinutes(20);
    here.environment.put("FUJIZUKA_HEAP", "3g");
    PinnedResultsTest.assertPinned(
        "validate-" + suite + ".txt", here.fujizuka("validate", "--only", suite).exits(0).text());
  }
}
