package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Java ranks share a JVM, and none of their state. */
class RankStateTest extends InWorkspace {
  @Test
  void eachRankHasItsOwnStaticStateHereAndOnWorkers() throws Exception {
    try (InputStream in = getClass().getResourceAsStream("/statics/Statics.java")) {
      Files.copy(in, here.directory.resolve("Statics.java"));
    }
    here.write(
        "library/Tally.java",
        """
        package tally;
        public class Tally {
          interface Cells { int[] ALL = {5}; }
          public static void add(int more) { Cells.ALL[0] += more; }
          public static int total() { return Cells.ALL[0]; }
        }
        """);
    String classes = here.directory.resolve("classes").toString();
    tool(
        "javac",
        "--release",
        "8",
        "-Xlint:-options",
        "-d",
        classes,
        here.directory + "/library/Tally.java");
    tool("jar", "cf", here.directory + "/tally.jar", "-C", classes, ".");
    String job =
        """
        #PJM -L node=6x3x2:torus --mpi proc=24
        mpiexec -std-proc "$OUT" -mca coll_select_allreduce_algorithm trinaryx3 java -cp tally.jar Statics.java
        """;
    String digest = here.script(job, "-x", "OUT=one").exits(0).field("digest");
    assertThat(here.script(job, "-x", "OUT=two", "--local-workers", "2").exits(0).field("digest"))
        .isEqualTo(digest);
    for (int rank = 0; rank < 24; rank++) {
      String expected =
          """
          [base, derived, argument, named, %s]
          [276.0, %d, %d, %<d.0, %<d, %<d]
          [%d, %d, [%d], true, true, late]
          [%<d, %<d, %<d, %d, %d, %d, 24, 0]
          """
              .formatted(
                  rank == 1
                      ? "ExceptionInInitializerError, NoClassDefFoundError"
                      : 1 / (rank - 1) + ", " + 1 / (rank - 1),
                  1110 + rank,
                  rank,
                  1 + rank,
                  2 + rank,
                  rank,
                  5 + rank,
                  1000 * rank,
                  rank);
      assertThat(here.read("one.1." + rank)).isEqualTo(expected);
      assertThat(here.read("two.1." + rank)).isEqualTo(expected);
    }
  }

  private static void tool(String name, String... words) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  @Test
  void manyRanksFitASmallHeapAndALargeInitialiserItsMethod() throws Exception {
    here.environment.put("FUJIZUKA_HEAP", "256m");
    here.program(
        "Sum",
        "static final long[] SUM = {0}; static int calls;"
            + IntStream.range(0, 2_500)
                .mapToObj(i -> "C" + i)
                .collect(Collectors.joining(",", "enum Large {", "}")),
        """
        SUM[0] += world.rank() + ++calls;
        world.allreduce(Buffer.IN_PLACE, Buffer.of(SUM), Op.SUM);
        if (world.rank() == 0) System.out.println(SUM[0] + " " + Large.C2499.ordinal());
        """);
    here.script("#PJM -L node=96 --mpi max-proc-per-node=48\nmpiexec -std-proc out Sum.java\n")
        .exits(0);
    assertThat(here.read("out.1.0")).isEqualTo(4608 * 4609 / 2 + " 2499\n");
  }
}
