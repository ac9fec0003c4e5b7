package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.cluster.Runs.completed;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Op;
import org.junit.jupiter.api.Test;

class SharedStaticsTest {
  private static final int[] TABLE = {1, 2};
  private static final int[] SUM = {0};

  @Test
  void aStaticArrayThatRanksChangeIsNamedAndOneThatTheyReadIsNot() {
    Result result =
        completed(
            Scenario.onNodes("2"),
            mpi -> {
              SUM[0] = TABLE[mpi.world().rank()];
              mpi.world().allreduce(Buffer.IN_PLACE, Buffer.of(SUM), Op.SUM);
            });
    assertThat(result.toString()).contains("SharedStaticsTest.SUM").doesNotContain("TABLE");
  }
}
