package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.cluster.Runs.completed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.OpenFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several jobs on one machine, nodes that fail, and spawned processes. */
class NeighboursTest {
  private static Program allToAll(int rounds) {
    return mpi ->
        IntStream.range(0, rounds)
            .forEach(
                _ ->
                    mpi.world()
                        .alltoall(Buffer.IN_PLACE, Buffer.ofSize(mpi.world().size() * 300_000L)));
  }

  private static Program writes(int requests) {
    return mpi -> {
      try (OpenFile file = mpi.storage().create("/local/f")) {
        file.write(Buffer.ofSize(requests * (16L << 20)));
      }
    };
  }

  /** By how many times a job is slower beside a busy neighbour than beside an idle one. */
  private static double slowdown(Scenario job, Program own, Scenario neighbour, Program busy) {
    Function<Program, Result> beside =
        other -> Scenario.runTogether(List.of(job.submit(own), neighbour.submit(other))).getFirst();
    Result disturbed = beside.apply(busy);
    assertThat(disturbed.outcome()).isEqualTo(Outcome.COMPLETED);
    return disturbed.seconds() / beside.apply(_ -> {}).seconds();
  }

  @Test
  void aNeighboursTrafficSlowsANoncontJobAndNoTorusJob() {
    Scenario loose = Scenario.onNodes("24:noncont").scatter(1);
    assertThat(slowdown(loose, allToAll(1), loose, allToAll(3))).isGreaterThan(1.1);
    assertThat(slowdown(Scenario.onNodes("24:torus").scatter(1), allToAll(1), loose, allToAll(3)))
        .isEqualTo(1);
  }

  @Test
  void aNeighboursWritesSlowAJobUnlessItIsIoExclusive() {
    Function<String, Scenario> job =
        nodes ->
            Scenario.onNodes("12")
                .pjsub("-L", "rscgrp=project,node=" + nodes, "--llio", "localtmp-size=1Gi");
    assertThat(slowdown(job.apply("12:torus"), writes(8), job.apply("12:torus"), writes(16)))
        .isGreaterThan(1.5);
    assertThat(
            slowdown(
                job.apply("12:torus:io-exclusive"), writes(8), job.apply("12:torus"), writes(16)))
        .isEqualTo(1);
  }

  @Test
  void aShortJobFillsTheGapBeforeALargeOneAndALongOneWaits(@TempDir Path directory)
      throws IOException {
    String axes =
        Stream.of(
                "x 1 true false",
                "y 1 false false",
                "z 4 true false",
                "a 2 false true",
                "b 3 true true",
                "c 2 false true")
            .map(
                axis ->
                    "{ name = %s, length = %s, ring = %s, in-unit = %s }"
                        .formatted((Object[]) axis.split(" ", -1)))
            .collect(Collectors.joining(","));
    String shelf =
        Files.writeString(directory.resolve("shelf.conf"), "topology.axes = [" + axes + "]")
            .toString();
    BiFunction<Integer, Integer, Submission> job =
        (nodes, seconds) ->
            Scenario.onNodes(nodes + ":torus")
                .machine(shelf)
                .elapseLimit(Duration.ofSeconds(seconds + 1))
                .submit(
                    mpi -> {
                      assertThat(mpi.wtime()).isLessThan(0.01);
                      mpi.compute(seconds);
                    });
    List<Result> results =
        Scenario.runTogether(
            List.of(
                job.apply(24, 100),
                job.apply(48, 10),
                job.apply(12, 200),
                job.apply(12, 50),
                job.apply(96, 1)));
    assertThat(results.stream().map(result -> Math.round(result.waitedSeconds())))
        .containsExactly(0L, 100L, 110L, 0L, 0L);
    assertThat(results.stream().map(Result::outcome))
        .containsExactly(
            Outcome.COMPLETED,
            Outcome.COMPLETED,
            Outcome.COMPLETED,
            Outcome.COMPLETED,
            Outcome.REFUSED);
  }

  @Test
  void oneJobsEndLeavesTheOthersAloneOnAnyPartitions() {
    Function<Integer, List<String>> run =
        partitions -> {
          Scenario job =
              Scenario.onNodes("18")
                  .scatter(2)
                  .partitions(partitions)
                  .threads(Math.min(2, partitions));
          return Scenario.runTogether(
                  List.of(
                      job.submit(allToAll(2)),
                      job.submit(
                          mpi -> {
                            mpi.world().ialltoall(Buffer.IN_PLACE, Buffer.ofSize(18 * 9_000));
                            mpi.abort(3);
                          }),
                      job.submit(mpi -> mpi.world().recv(Buffer.ofSize(1), 0, 0))))
              .stream()
              .map(result -> result.digest() + " " + result)
              .toList();
        };
    List<String> results = run.apply(1);
    assertThat(results.stream().map(text -> text.split(" ", -1)[1]))
        .containsExactly("COMPLETED", "FAILED", "DEADLOCK");
    assertThat(run.apply(3)).isEqualTo(results);
  }

  @Test
  void aRouteGoesRoundANodeThatIsDownIfItCan() {
    Scenario job = Scenario.onNodes("2x2x4:torus:strict");
    Program program =
        mpi -> {
          int[] all = IntStream.range(0, 16).map(peer -> 16 * mpi.world().rank() + peer).toArray();
          mpi.world().alltoall(Buffer.IN_PLACE, Buffer.of(all));
          assertThat(all)
              .isEqualTo(
                  IntStream.range(0, 16).map(peer -> 16 * peer + mpi.world().rank()).toArray());
        };
    Scenario loose = Scenario.onNodes("16").scatter(3);
    String whole = completed(loose, program).digest();
    assertThat(
            IntStream.range(16, 28)
                .mapToObj(node -> completed(loose.failNode(node, 0), program).digest()))
        .anyMatch(digest -> !digest.equals(whole));
    assertThat(job.failNode(3, 0).run(program).toString()).contains("NODE_FAILURE", "PJM CODE 20");
    assertThat(
            IntStream.range(1, 12)
                .mapToObj(
                    node ->
                        Scenario.onNodes("1")
                            .failNode(node, 0)
                            .run(mpi -> mpi.storage().create("f"))
                            .toString()))
        .anyMatch(text -> text.contains("no route from node"));
  }

  @Test
  void spawnedProcessesTakeTheNodesOutsideTheShapeAndGiveThemBack() {
    Scenario job = Scenario.onNodes("4").pjsub("--mpi", "shape=2,max-proc-per-node=2");
    Function<Integer, Program> program =
        children ->
            mpi -> {
              for (int round = 0; round < (mpi.parent().isPresent() ? 1 : 2); round++) {
                Comm all =
                    mpi.parent()
                        .orElseGet(() -> mpi.world().spawn(List.of(), children, 1))
                        .merge(mpi.parent().isPresent());
                int[] ranks = {mpi.world().rank()};
                all.allreduce(Buffer.IN_PLACE, Buffer.of(ranks), Op.SUM);
                Comm node = all.splitByNode(0);
                System.out.print(all.size() + " " + ranks[0] + " " + node.size() + ";");
                mpi.compute(mpi.parent().isPresent() ? 0 : 1);
              }
            };
    Result result = completed(job, program.apply(4));
    assertThat(List.of(result.output(0), result.output(11)))
        .containsExactly("8 12 2;8 12 2;", "8 12 2;");
    assertThat(job.run(program.apply(5)).toString())
        .contains("MPI_Comm_spawn", "room for 4 more", "FJMPI_ERR_SPAWN_NO_AVAILABLE_NODES");
  }
}
