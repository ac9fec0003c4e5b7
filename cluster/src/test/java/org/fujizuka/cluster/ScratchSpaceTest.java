package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scratch space of collectives counts against a node, which has 28.6 GiB. */
class ScratchSpaceTest {
  private static final long GIB = 1L << 30;
  private static final Scenario FOUR = Scenario.onNodes("4");
  private static final Buffer VECTOR = Buffer.ofSize(GIB, Datatype.DOUBLE);
  private static final Buffer QUARTER = Buffer.ofSize(GIB / 4, Datatype.DOUBLE);

  /** The vector has 8 GiB. The last column is the most that a rank needs beside its buffers. */
  @ParameterizedTest
  @CsvSource({
    "allreduce, recursive_doubling, 8",
    "allreduce, ring, 2",
    "reduce, linear, 16",
    "reduce_scatter, ring, 10",
    "allgather, bruck, 8",
    "allgather, ring, 0",
    "alltoall, modified_bruck, 16",
    "alltoall, pairwise, 0",
    "scatter, use_bcast, 8"
  })
  void anAlgorithmNeedsItsScratchSpaceAndGivesItBack(String call, String algorithm, int gibibytes) {
    Scenario job = FOUR.mca("coll_select_" + call + "_algorithm", algorithm);
    Runs.completed(job, twice(call, (28 - gibibytes) * GIB));
    if (gibibytes > 0) {
      assertThat(Runs.ending(Outcome.OUT_OF_MEMORY, job, twice(call, (29 - gibibytes) * GIB)))
          .contains("scratch", 1024 * gibibytes + ".0 MiB");
    }
  }

  private static Program twice(String call, long heldBytes) {
    int share = (int) QUARTER.count();
    return mpi -> {
      mpi.holdMemory(heldBytes);
      for (int round = 0; round < 2; round++) {
        switch (call) {
          case "allreduce" -> mpi.world().allreduce(VECTOR, VECTOR, Op.SUM);
          case "reduce" -> mpi.world().reduce(VECTOR, VECTOR, Op.SUM, 1);
          case "reduce_scatter" ->
              mpi.world()
                  .reduceScatter(VECTOR, QUARTER, new int[] {share, share, share, share}, Op.SUM);
          case "allgather" -> mpi.world().allgather(QUARTER, VECTOR);
          case "alltoall" -> mpi.world().alltoall(VECTOR, VECTOR);
          default -> mpi.world().scatter(VECTOR, QUARTER, 0);
        }
      }
      mpi.holdMemory(28 * GIB);
    };
  }

  @Test
  void collectivesInFlightAddUp() {
    Scenario job = FOUR.mca("coll_select_allreduce_algorithm", "recursive_doubling");
    assertThat(
            Runs.ending(
                Outcome.OUT_OF_MEMORY,
                job,
                mpi -> {
                  Request[] all = new Request[4];
                  for (int i = 0; i < all.length; i++) {
                    all[i] = mpi.world().iallreduce(VECTOR, VECTOR, Op.SUM);
                  }
                  mpi.awaitAll(all);
                }))
        .contains("32768.0 MiB");
  }
}
