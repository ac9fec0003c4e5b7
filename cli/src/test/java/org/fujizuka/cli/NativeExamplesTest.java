package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NativeExamplesTest extends InWorkspace {
  /**
   * The last figure of each line, which all three languages must have printed alike to its last
   * digit.
   */
  private double[] figuresOf(String example, String... options) throws Exception {
    // These examples are about communication and I/O, and declare their computation.
    String[] words =
        Stream.concat(Stream.of("--compute=none"), Arrays.stream(options)).toArray(String[]::new);
    here.run(Workspace.example("native/" + example), words).exits(0);
    // The digest depends on the size of the binaries, and so on the host's compilers.
    PinnedResultsTest.assertPinned(
        "native-" + example.replace(".sh", ".txt"), here.read(example + ".1.out"));
    double[] all =
        here.read(example + ".1.out")
            .lines()
            .mapToDouble(line -> Double.parseDouble(line.replaceFirst(".* (\\d+\\.\\d+).*", "$1")))
            .toArray();
    int rows = all.length / 3;
    for (int line = rows; line < all.length; line++) {
      assertThat(all[line]).as("line %d", line).isCloseTo(all[line % rows], within(0.011));
    }
    return Arrays.copyOf(all, rows);
  }

  private static void assertNear(double[] emulated, int[] rows, double... measured) {
    for (int i = 0; i < rows.length; i++) {
      assertThat(emulated[rows[i]])
          .as("row %d", rows[i])
          .isCloseTo(measured[i], withinPercentage(25));
    }
  }

  @Test
  void theHeatSolverIsRightAndTakesTheTimeOfItsMemoryTraffic() throws Exception {
    String summary =
        here.run(Workspace.example("native/heat.sh"), "-x", "STEPS=20").exits(0).text();
    assertThat(summary)
        .contains("diffuse (", "limited by memory", "stencil")
        .doesNotContain("warning");

    // The heat is a random walk, which is back at its start with a chance of (C(20, 10) / 2^20)^2.
    String output = here.read("output.1/0/1/stdout.1.0");
    assertThat(output).startsWith("31.045 degrees at most after 20 steps of ");
    // A rank's 2^20 cells are copied once in a step, and a CMG copies 137 GB/s.
    assertThat(Double.parseDouble(output.strip().replaceFirst(".* (\\d+) us", "$1")))
        .isCloseTo(16.0 * (1 << 20) / 137e3, withinPercentage(30));
  }

  @Test
  void theSeminarsProtocolsTakeTheirTimes() throws Exception {
    assertNear(
        figuresOf("protocols.sh"),
        new int[] {0, 1, 2, 3, 4, 5, 7, 9},
        0.79,
        0.66,
        1.31,
        0.61,
        1.56,
        0.62,
        0.53,
        1.17);
  }

  @Test
  void theSeminarsOverlapsTakeTheirTimes() throws Exception {
    assertNear(
        figuresOf("overlap.sh"), new int[] {0, 1, 2, 3, 4, 5}, 0.47, 0.58, 0.48, 1.27, 1.35, 1.28);
  }

  @Test
  void aLiteralLocalPathIsFourTimesAsFast() throws Exception {
    double[] seconds = figuresOf("storage.sh", "-x", "MIB=128,ROUNDS=1");
    assertThat(seconds[0] / seconds[1]).isBetween(3.0, 5.0);
    assertThat(here.read("storage.sh.1.llio_perf")).contains("LocalTmp");
  }
}
