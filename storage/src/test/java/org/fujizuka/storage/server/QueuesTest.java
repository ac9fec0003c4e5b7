package org.fujizuka.storage.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.config.units.Picos;
import org.junit.jupiter.api.Test;

class QueuesTest {
  @Test
  void workWaitsForABusyDeviceButNotForAnIdleOne() {
    Device device = new Device();

    assertThat(device.serve(100, 50)).isEqualTo(100 + 50);
    assertThat(device.serve(120, 50)).isEqualTo(100 + 50 + 50);
    assertThat(device.serve(1000, 50)).isEqualTo(1000 + 50);
  }

  @Test
  void endlessWorkDoesNotOverflowTheClock() {
    Device device = new Device();

    for (int request = 0; request < 10; request++) {
      assertThat(device.serve(0, 1e30)).isGreaterThanOrEqualTo(Picos.NEVER);
    }
  }

  @Test
  void tasksOnAFileWaitForTheOneBeforeThemHoweverManyTheyAre() {
    SerialQueue queue = new SerialQueue();
    List<Runnable> releases = new ArrayList<>();
    List<Integer> started = new ArrayList<>();
    List<Integer> tasks = IntStream.range(0, 100_000).boxed().toList();

    queue.submit(releases::add);
    for (Integer task : tasks) {
      queue.submit(
          release -> {
            started.add(task);
            release.run();
          });
    }
    assertThat(started).isEmpty();

    releases.getFirst().run();
    assertThat(started).isEqualTo(tasks);
  }
}
