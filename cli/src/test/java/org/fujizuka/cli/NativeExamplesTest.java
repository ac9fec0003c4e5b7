package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NativeExamplesTest extends InWorkspace {
  /** The last figure of each line, which all three languages must have printed alike. */
  private double[] figuresOf(String example) throws Exception {
    here.run(Workspace.example("native/" + example)).exits(0);
    List<String> lines = here.read(example + ".1.out").lines().toList();
    List<String> ofC = lines.subList(0, lines.size() / 3);
    assertThat(lines).isEqualTo(Stream.of(ofC, ofC, ofC).flatMap(List::stream).toList());
    return ofC.stream()
        .mapToDouble(line -> Double.parseDouble(line.replaceFirst(".* (\\d+\\.\\d+).*", "$1")))
        .toArray();
  }

  private static void assertNear(double[] emulated, int[] rows, double... measured) {
    for (int i = 0; i < rows.length; i++) {
      assertThat(emulated[rows[i]])
          .as("row %d", rows[i])
          .isCloseTo(measured[i], withinPercentage(25));
    }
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
    here.environment.putAll(Map.of("MIB", "256", "ROUNDS", "1"));
    double[] seconds = figuresOf("storage.sh");
    assertThat(seconds[0] / seconds[1]).isBetween(3.0, 5.0);
    assertThat(here.read("storage.sh.1.llio_perf")).contains("LocalTmp");
  }
}
