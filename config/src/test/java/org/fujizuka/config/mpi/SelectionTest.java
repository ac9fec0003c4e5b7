package org.fujizuka.config.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The language of the rules that choose an algorithm. */
class SelectionTest {
  @TempDir Path directory;

  private Selection rules(String list) throws IOException {
    Path file =
        Files.writeString(directory.resolve("machine.conf"), "mpi.selection.rules.bcast = " + list);
    return Machine.load(file.toString(), AlgorithmNames.UNCHECKED).selection();
  }

  /** The call has 16 ranks on 4 nodes, each with 2 KiB. */
  private static List<Selection.Candidate> candidates(Selection rules) {
    return rules.candidates(Collective.BCAST, new Selection.Call(16, 4, 2048, 16 * 2048));
  }

  @ParameterizedTest
  @CsvSource({
    "P<=16, P<16",
    "nodes>=4, nodes>4",
    "m<=2K, m<2048",
    "T>=32K, T>=1M",
    "m/P>127, m/P>128",
    "P/nodes<5, P/nodes<4",
    "power-of-two P>8, power-of-two P>16"
  })
  void theFirstRuleWhoseConditionsAllHoldGivesTheCandidates(String holds, String fails)
      throws IOException {
    Selection rules = rules("[\"%s: a\", \"%s: b/4K c\", \": d\"]".formatted(fails, holds));

    assertThat(candidates(rules))
        .containsExactly(new Selection.Candidate("b", 4096), new Selection.Candidate("c", 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"binomial", "Q<4: binomial", "m=4: binomial", ": binomial/4G"})
  void aMalformedRuleIsRefusedAndQuoted(String rule) {
    assertThatThrownBy(() -> rules("[\"" + rule + "\"]"))
        .isInstanceOf(BadInput.class)
        .hasMessageEndingWith("with algorithms of bcast, not \"" + rule + "\".");
  }
}
