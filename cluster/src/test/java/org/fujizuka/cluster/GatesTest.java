package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a collective runs on the barrier gates. */
class GatesTest {
  private static final Scenario JOB = Scenario.onNodes("2x2x2:noncont").ranksPerNode(4);

  /**
   * For each collective that rank 0 leads, G for the gates and s for software; then the warnings.
   */
  private static String routes(Scenario job, Program program) {
    Result result = Runs.completed(job.mca("coll_select_show_decision_process", "2"), program);
    return result
            .errorOutput(0)
            .lines()
            .map(line -> line.contains("(200)") ? "G" : "s")
            .collect(Collectors.joining())
        + " "
        + result.findings();
  }

  @ParameterizedTest
  @CsvSource({
    "MAX, DOUBLE, 6",
    "MIN, INT, 6",
    "SUM, LONG, 6",
    "SUM, INT, 6",
    "SUM, FLOAT, 3",
    "SUM, DOUBLE_COMPLEX, 1",
    "LAND, INT, 384",
    "LXOR, BOOLEAN, 384",
    "BOR, BYTE, 48",
    "BAND, INT, 12",
    "MAXLOC, LONG_INT, 3"
  })
  void eachReductionHasItsLimit(String operation, String elements, int most)
      throws ReflectiveOperationException {
    Op op = (Op) Op.class.getField(operation).get(null);
    Datatype type = (Datatype) Datatype.class.getField(elements).get(null);
    Program program =
        mpi ->
            IntStream.of(most, most + 1, 3 * most, 3 * most + 1)
                .forEach(
                    count ->
                        mpi.world().allreduce(Buffer.IN_PLACE, Buffer.ofSize(count, type), op));
    assertThat(routes(JOB, program))
        .startsWith("Gsss ")
        .contains(
            "MPI_Allreduce of " + (most + 1), "missed the barrier gates", "coll_tbi_repeat_max=2");
    assertThat(routes(JOB.mca("coll_tbi_repeat_max", "3"), program)).startsWith("GGGs ");
  }

  @ParameterizedTest
  @CsvSource({
    "coll_tbi_repeat_max, 1, GGGGs, cannot do that operation",
    "coll, ^tbi, sssss, []",
    "coll_tbi_use_on_bcast, 0, GsGGs, use_on_bcast is 0",
    "coll_tbi_use_on_max_min, 0, GGsGs, use_on_max_min is 0",
    "coll_base_reduce_commute_safe, 1, GGsss, commute_safe is 1"
  })
  void parametersCloseTheGatesToSomeCalls(String name, String value, String expected, String why) {
    Buffer one = Buffer.ofSize(1, Datatype.DOUBLE);
    assertThat(
            routes(
                JOB.mca(name, value),
                mpi -> {
                  mpi.world().barrier();
                  mpi.world().bcast(Buffer.ofSize(48), 3);
                  mpi.world().reduce(one, one, Op.MAX, 0);
                  mpi.world().allreduce(one, one, Op.SUM);
                  mpi.world().allreduce(one, one, Op.PROD);
                }))
        .startsWith(expected + " ")
        .contains(why);
  }

  @ParameterizedTest
  @CsvSource({
    "4, 1, 2, G",
    "3, 4, 2, s",
    "3, 1, 3, s",
    "2, 2, 3, G",
    "1, 4, 4, G",
    "1, 3, 3, s",
    "4, 11, 3, G",
    "4, 12, 3, s",
    "4, 48, 2, G",
    "16, 8, 4, s"
  })
  void aCommunicatorNeedsEnoughNodesAndFewEnoughRelays(
      String nodes, int perNode, String mode, String expected) {
    assertThat(
            routes(
                Scenario.onNodes(nodes)
                    .ranksPerNode(perNode)
                    .mca("coll_tbi_intra_node_reduction", mode),
                mpi -> mpi.world().barrier()))
        .startsWith(expected + " ");
  }

  @Test
  void gatesRunOutAndComeBackWhenFreed() {
    // Each takes 12 of a TNI's 32 relay gates, so six TNIs serve the world and 11 more.
    assertThat(
            routes(
                JOB,
                mpi -> {
                  List<Comm> copies = Stream.generate(mpi.world()::dup).limit(12).toList();
                  copies.forEach(Comm::barrier);
                  copies.getFirst().free();
                  mpi.world().dup().barrier();
                }))
        .startsWith("G".repeat(11) + "sG ")
        .contains("none were free");
  }

  @Test
  void aMergedCommunicatorHasNone() {
    assertThat(
            routes(
                JOB,
                mpi -> {
                  int side = mpi.world().rank() / 16;
                  Comm merged =
                      mpi.world()
                          .split(side, 0)
                          .createInter(0, mpi.world(), 16 - 16 * side, 0)
                          .merge(side == 1);
                  merged.barrier();
                  merged.dup().barrier();
                }))
        .contains("sG [", "MPI_Intercomm_merge");
  }
}
