package org.fujizuka.jobs.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.Submissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankMapTest {
  @TempDir Path directory;

  /** Each rank's logical coordinates, as digits. */
  private String places(String node, String mpi, String hostfile) throws IOException {
    Path file = Files.writeString(directory.resolve("hosts"), hostfile);
    Job job =
        Submissions.submit(
            "-L node=" + node + " --mpi " + mpi.replace("FILE", "rank-map-hostfile=" + file));
    Placement placement = job.rankMap().place(job.rankMap().processes());
    List<Integer> nodes = Arrays.stream(job.allocation().nodes()).boxed().toList();
    return IntStream.range(0, placement.ranks())
        .mapToObj(
            rank ->
                Arrays.toString(
                        job.allocation().shape().coordinates(nodes.indexOf(placement.node(rank))))
                    .replaceAll("\\D", ""))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2x2   | proc=4                               | 00 10 01 11
          3     | proc=5                               | 0 0 1 1 2
          2     | max-proc-per-node=3                  | 0 0 0 1 1 1
          3     | proc=4,max-proc-per-node=3           | 0 0 0 1
          3     | proc=5,rank-map-bynode               | 0 1 2 0 1
          2x2   | proc=8,rank-map-bychip:YX            | 00 00 01 01 10 10 11 11
          2x2   | proc=6,rank-map-bynode=YX            | 00 01 10 11 00 01
          2x2x2 | rank-map-bychip:ZXY                  | 000 001 100 101 010 011 110 111
          4x3   | shape=2x2                            | 00 10 01 11
          """)
  void ranksFollowTheMap(String node, String mpi, String expected) throws IOException {
    assertThat(places(node, mpi, "")).isEqualTo(expected);
  }

  @Test
  void theSeminarsExample() throws IOException {
    assertThat(places("2x2x2", "max-proc-per-node=4", ""))
        .startsWith("000 ".repeat(4) + "100 ".repeat(4) + "010 ".repeat(4))
        .endsWith("011" + " 111".repeat(4));
  }

  @Test
  void aHostfileOrdersTheNodes() throws IOException {
    assertThat(places("2x1", "proc=4,rank-map-bychip:XY,FILE", "(1, 0)\n\n(0,0)\n(9,9)\n"))
        .isEqualTo("10 10 00 00");
    assertThat(places("2x1", "proc=4,FILE", "\ufeff(1,\t0)\r\n \r\n(0,0)"))
        .isEqualTo("10 10 00 00");
    assertThat(places("3", "proc=5,rank-map-bynode,FILE", "(2)\n(2)\n(0)\n"))
        .isEqualTo("2 2 0 2 2");
    assertThat(places("3", "proc=2,rank-map-bynode,FILE", "(2)\n(1)\nnot read\n")).isEqualTo("2 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2   | proc=97                          |         | greater than the upper limit (96)
          2   | max-proc-per-node=49             |         | greater than the upper limit (48)
          2   | proc=9,max-proc-per-node=4       |         | less than the lower limit (5)
          2x2 | rank-map-bychip,rank-map-bynode  |         | PJM 0002
          4   | rank-map-bynode=X                |         | A 1D job takes no order
          2x2 | rank-map-bychip:XYZ              |         | each letter of XY once
          2x2 | shape=4                          |         | the dimensions of node=2x2
          2x2 | shape=3x1                        |         | the dimensions of node=2x2
          2   | FILE                             | (0)     | lists 1 of the 2 nodes
          2   | FILE                             | (0);(0) | hosts:2: (0) is repeated
          2   | FILE                             | (0);(2) | hosts:2: (2) is outside the shape
          2   | FILE                             | n0;n1   | hosts:1: this is not a coordinate
          2   | proc=49,rank-map-bynode,FILE     | (0)     | more than 48 processes
          2   | rank-map-hostfile=nowhere        |         | PJM 0020
          """)
  void aBadMapIsRefused(String node, String mpi, String lines, String message) {
    assertThatThrownBy(() -> places(node, mpi, lines == null ? "" : lines.replace(';', '\n')))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }
}
