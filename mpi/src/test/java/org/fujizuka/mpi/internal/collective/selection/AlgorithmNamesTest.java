package org.fujizuka.mpi.internal.collective.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.MpiFamily;
import org.fujizuka.config.preset.Presets;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The names of algorithms that users write in MCA parameters and in a machine file's rules. */
class AlgorithmNamesTest {
  private final List<String> warnings = new ArrayList<>();

  @TempDir Path directory;

  private Mca with(Machine machine, String name, String value) {
    warnings.clear();
    return machine.mca().with(Map.of(name, value), Algorithms.ALL, warnings::add);
  }

  /** The names are those of section 8.4 of Fujitsu's MPI guide, and users' scripts have them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allgather      | 3dtorus_sm 3dtorus_fm 3dtorus gtbc neighbor ring
          allgather      | recursive_doubling bruck linear
          allgatherv     | 3dtorus_sm 3dtorus_fm 3dtorus gtvbc neighbor ring bruck default
          allreduce      | trinaryx3 trix3 trinaryx6 trix6 rdbc ring
          allreduce      | recursive_doubling nonoverlapping basic_linear
          alltoall       | crp blacc6d blacc3d doublespread modified_bruck pairwise linear
          alltoallv      | doublespread pairwise basic_linear
          barrier        | two_proc bruck recursive_doubling
          bcast          | bintree6d bin6d trinaryx3 trix3 bintree3d bin3d trinaryx6 trix6
          bcast          | binomial binary_tree split_binary_tree pipeline chain basic_linear
          gather         | simple binomial basic_linear
          gatherv        | simple default
          reduce         | trinaryx3 trix3 trinaryx6 trix6 in-order_binary binomial
          reduce         | binary pipeline chain linear
          reduce_scatter | ring recursive_halving non-overlapping
          scan           | recursive_doubling linear
          scatter        | use_bcast binomial basic_linear
          scatterv       | basic_linear
          """)
  void theGuidesNamesForceAnAlgorithm(String key, String names) {
    Collective collective = Collective.valueOf(key.toUpperCase(Locale.ROOT));
    for (String name : names.split(" ", -1)) {
      Mca mca = with(Machine.standard(), "coll_select_" + key + "_algorithm", name);
      assertThat(mca.algorithm(collective)).hasValue(name);
      assertThat(warnings).isEmpty();
    }
  }

  /** The first is no algorithm, the second is a reduce, and the third is MPICH's. */
  @ParameterizedTest
  @ValueSource(strings = {"nonesuch", "in-order_binary", "rabenseifner"})
  void anyOtherNameForcesNothingAndGetsAWarning(String name) {
    Mca mca = with(Machine.standard(), "coll_select_allreduce_algorithm", name);

    assertThat(mca.algorithm(Collective.ALLREDUCE)).isEmpty();
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("is '" + name + "', which is not modelled and has no effect.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"trinaryx3", "trix3", "102"})
  void aNameAShortNameAndANumberMeanTheSame(String word) {
    assertThat(Algorithms.ALL.find(Collective.BCAST, word).map(Algorithm::name))
        .hasValue("trinaryx3");
  }

  @Test
  void theWarningOffersOnlyWhatTheMachinesLibraryHas() {
    with(Machine.preset("angara"), "coll_select_gather_algorithm", "simple");

    assertThat(warnings.getFirst().replaceFirst(".*Choose from: ", ""))
        .contains("basic_linear, binomial")
        .doesNotContain("simple");
  }

  /** Presets are not checked when they are loaded by name, so this test does it. */
  @ParameterizedTest
  @MethodSource("presets")
  void thePresetsRulesNameOnlyDeclaredAlgorithms(String preset) throws IOException {
    assertThat(load("extends = " + preset).title()).isEqualTo(Machine.preset(preset).title());
  }

  static List<String> presets() {
    return Presets.NAMES;
  }

  @Test
  void aRuleWithAnUnknownAlgorithmIsRefusedWithItsLine() {
    assertThatThrownBy(() -> load("\nmpi.selection.rules.bcast = [\": nonesuch binomial\"]"))
        .isInstanceOf(BadInput.class)
        .hasMessageEndingWith(
            "machine.conf:2: mpi.selection.rules.bcast must be rules such as \"P<=32 m<=4K: NAME/1K"
                + " NAME\", with algorithms of bcast, not \": nonesuch binomial\".");
  }

  @Test
  void everyLibraryHasOurOwnAlgorithmsButNotThoseOfAnother() {
    assertThat(MpiFamily.values()).allMatch(Algorithm.Origin.FUJIZUKA::isIn);
    assertThat(Algorithm.Origin.TOFU.isIn(MpiFamily.MPICH)).isFalse();
  }

  @Test
  void twoDeclarationsWithOneNumberAreRefused() {
    AlgorithmCatalogue catalogue =
        new AlgorithmCatalogue(
            collective ->
                Stream.of("first", "second")
                    .map(
                        name ->
                            Algorithm.of(collective, Algorithm.Origin.OPEN_MPI, 7, name)
                                .runs((_, _) -> Pipeline.ended()))
                    .toList());

    assertThatThrownBy(() -> catalogue.of(Collective.SCAN))
        .hasMessage("scan first and scan second are both called 7");
  }

  private Machine load(String text) throws IOException {
    return Machine.load(
        Files.writeString(directory.resolve("machine.conf"), text).toString(), Algorithms.ALL);
  }
}
