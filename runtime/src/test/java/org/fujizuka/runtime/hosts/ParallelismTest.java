package org.fujizuka.runtime.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ParallelismTest {
  private static final Parallelism OPEN = new Parallelism(0, 0);

  @Test
  void aJvmGetsAThreadForEach768RanksWithinItsCores() {
    assertThat(OPEN.resolve(1, 1, 8)).isEqualTo(new Parallelism(1, 1));
    assertThat(OPEN.resolve(3 * 768 - 1, 1, 8)).isEqualTo(new Parallelism(2, 2));
    assertThat(OPEN.resolve(100 * 768, 1, 8)).isEqualTo(new Parallelism(8, 8));
  }

  @Test
  void everyThreadOfEveryWorkerGetsAPartition() {
    assertThat(OPEN.resolve(3 * 2 * 768, 3, 8)).isEqualTo(new Parallelism(2, 3 * 2));
  }

  @Test
  void whatTheUserSetsIsKeptEvenBeyondTheCores() {
    assertThat(new Parallelism(5, 0).resolve(1, 2, 1)).isEqualTo(new Parallelism(5, 2 * 5));
    assertThat(new Parallelism(0, 7).resolve(1, 2, 1)).isEqualTo(new Parallelism(1, 7));
  }
}
