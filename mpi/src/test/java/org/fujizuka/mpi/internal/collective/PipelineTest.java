package org.fujizuka.mpi.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineTest {
  private record Numbered(int number) implements Team.Transfer {}

  private static Pipeline waitFor(int number) {
    return Pipeline.of(new Numbered(number));
  }

  private static List<Integer> waits(Pipeline pipeline) {
    List<Integer> numbers = new ArrayList<>();
    while (pipeline.advance() instanceof Numbered next) {
      numbers.add(next.number());
    }
    return numbers;
  }

  @Test
  void doublingAndHalvingTakeThePowersOfTwoBelowTheLimit() {
    assertThat(waits(Pipeline.doubling(1, PipelineTest::waitFor))).isEmpty();
    assertThat(waits(Pipeline.halving(1, PipelineTest::waitFor))).isEmpty();
    assertThat(waits(Pipeline.doubling(8, PipelineTest::waitFor))).containsExactly(1, 2, 4);
    assertThat(waits(Pipeline.halving(9, PipelineTest::waitFor))).containsExactly(8, 4, 2, 1);
  }

  @Test
  void aMillionStepsThatWaitForNothingNeedNoDeepStack() {
    int steps = 1_000_000;
    assertThat(
            waits(
                Pipeline.repeat(
                    0, steps + 1, step -> Pipeline.onlyIf(step == steps, () -> waitFor(step)))))
        .containsExactly(steps);
  }

  @Test
  void whatFollowsBeginsOnlyAfterTheLastWait() {
    List<String> log = new ArrayList<>();
    Pipeline both =
        waitFor(1)
            .then(() -> log.add("ended"))
            .followedBy(
                () -> {
                  log.add("begun");
                  return waitFor(2);
                });
    assertThat(both.advance()).isEqualTo(new Numbered(1));
    assertThat(log).isEmpty();
    assertThat(waits(both)).containsExactly(2);
    assertThat(log).containsExactly("ended", "begun");
  }
}
