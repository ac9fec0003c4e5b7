package org.fujizuka.bridge.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.fujizuka.bridge.model.ModelRig.constant;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.fujizuka.compute.ProcessShare;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schedules of {@code threads/pthreads.c}, on four cores. */
class PthreadsTest {
  private static final Path PROGRAM =
      ModelRig.build("fccpx", "-O2", "-pthread", "threads/cases.h", "threads/pthreads.c");
  private static final String ALL = run();

  private static String run(String... cases) {
    return ModelRig.run(ModelRig.variables(new ProcessShare(4, 1, 1)), PROGRAM, cases);
  }

  @ParameterizedTest
  @CsvSource({
    "crowded, 100, 0",
    "locked, 130, 3210",
    "readers, 100, 0",
    "queue, 110, 10200102012",
    "semaphore, 100, 0",
    "rounds, 120, 123",
    "cancelled, 100, 1"
  })
  void waitsCarryTheClocks(String name, double units, long result) {
    assertThat(ThreadCase.named(name, ALL).units()).isBetween(units, units + 3);
    assertThat(ThreadCase.named(name, ALL).result()).isEqualTo(result);
  }

  @Test
  void aJoinEndsAWakeUpAfterTheSlowestThread() {
    // The second thread is the slowest, with 100 units.
    double nanos =
        1e3 * (2 * constant("threads.create-us") + constant("threads.wake-us"))
            + 100 * ThreadCase.named("unit", ALL).nanos();
    assertThat((double) ThreadCase.named("joined", ALL).nanos()).isCloseTo(nanos, within(9000.0));
  }

  @Test
  void aThreadThatWaitsOnAPipeDoesNotHoldUpItsWriter() {
    ThreadCase piped = ThreadCase.named("piped", run("piped"));
    assertThat(piped.result()).isEqualTo(9);
    assertThat(piped.units()).isBetween(170.0, 205.0);
  }

  @Test
  void runsRepeatAndAThreadMayOutliveMain() {
    assertThat(ALL).endsWith("last 0 0 1\n");
    assertThat(IntStream.range(0, 4).parallel().mapToObj(_ -> run())).containsOnly(ALL);
  }
}
