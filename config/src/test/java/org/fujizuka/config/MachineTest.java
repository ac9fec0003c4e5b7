package org.fujizuka.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.config.units.Picos;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MachineTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"fugaku", "k", "angara"})
  void everyConstantIsMarkedPublishedFittedOrAssumed(String name) {
    Config preset =
        ConfigFactory.parseResources(Machine.class, name + ".conf")
            .resolve()
            .withoutPath("sources")
            .withoutPath("extends");
    List<String> constants =
        preset.entrySet().stream()
            .map(entry -> entry.getKey().replaceFirst("\\.(value.*|published|fitted|assumed)$", ""))
            .distinct()
            .toList();

    assertThat(constants).hasSizeGreaterThan(30);
    for (String constant : constants) {
      assertThat(
              Stream.of("published", "fitted", "assumed")
                  .filter(mark -> preset.hasPath(constant + "." + mark)))
          .as(constant)
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fugaku", "k", "angara"})
  void aPresetsLinesLoadBackAsThatPreset(String name) throws IOException {
    Machine preset = Machine.load(name, AlgorithmNames.UNCHECKED);
    assertThat(load("extends = " + name + "\n" + preset.text()).text()).isEqualTo(preset.text());
  }

  @Test
  void theSeminarsMachineDiffersOnlyInItsEagerLimitAndPowerDefaults() {
    assertThat(Machine.preset("fugaku-seminar").constants())
        .filteredOn(each -> !Machine.standard().text().contains(each.line()))
        .extracting(each -> each.key() + " " + each.text())
        .containsExactly(
            "mpi.eager-limit-bytes 45056",
            "name \"fugaku-seminar\"",
            "node.default-eco-state 0",
            "node.megahertz [2000,2200]");
  }

  @Test
  void aFileWithFewerEcoStatesNeedsNoDefault() throws IOException {
    assertThat(load("node.eco-state-pipes = [1]").processor().defaultEcoState()).isZero();
  }

  @Test
  void theMachineHasItsPublishedSizeAndRates() {
    Machine machine = Machine.standard();

    assertThat(machine.topology().whole().nodes()).isEqualTo(158_976);
    assertThat(machine.topology().whole().logicalShape()).containsExactly(48, 69, 48);
    assertThat(new Routes(machine.topology().whole()).ports()).isEqualTo(10);
    assertThat(machine.processor().flopsPerSecond(2000, 0)).isEqualTo(48 * 64e9);
    Network network = machine.network();
    assertThat(1e9 / Picos.toSeconds(network.wirePs(1_000_000_000)))
        .isCloseTo(6.35e9, withinPercentage(0.5));
    assertThat(network.tniSendPs() + network.hopPs() + network.wirePs(8) + network.tniReceivePs())
        .isCloseTo(490_000L, within(1_000L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "network.tnis = 4",
        "network { tnis { value = 4, assumed = \"why not\" } }",
        "\ufeff# 富岳\r\nnetwork.tnis\t= 4\r\n"
      })
  void aFileReplacesSomeConstants(String text) throws IOException {
    Machine machine = load(text);

    assertThat(machine.network().tnis()).isEqualTo(4);
    assertThat(machine.network().packetBytes()).isEqualTo(1920);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "network.tins = 4",
        "network.tnis = 0",
        "network.tnis = six",
        "network.hop-ns = -1",
        "network.hop-ns = 3 GB/s",
        "network.link-bytes-per-second = 5 GB",
        "extends = cray",
        "packaging.rack = { q = 4 }",
        "network.tnis { value = 8, publishd = x }",
        "network.tnis { value = 8, published = x, fitted = y }",
        "extends = angara, mpi.mca.btl_tofu_eager_limit = 1024",
        "topology.shape = 4x4",
        "mpi.eager-rule = sometimes",
        "topology.route-order = \"x y\"",
        "network {"
      })
  void aMistakeIsRefusedWithItsLine(String text) {
    assertThatThrownBy(() -> load("\n" + text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("machine.conf:2");
  }

  @Test
  void aFileExtendsAPresetWithUnitsAndAnotherShape() throws IOException {
    Machine machine =
        load(
            "extends = K\n"
                + "network.link-bytes-per-second = 80 Gbit/s\n"
                + "network.hop-ns = 0.2 us\n"
                + "topology.shape = 4x4x4x2x3x2\n");
    assertThat(machine.network().psPerByte()).isEqualTo(100);
    assertThat(machine.network().hopPs()).isEqualTo(200_000);
    assertThat(machine.network().tnis()).isEqualTo(4);
    assertThat(machine.topology().whole().nodes()).isEqualTo(768);
    assertThat(machine.constants())
        .filteredOn(each -> each.key().equals("network.hop-ns"))
        .singleElement()
        .satisfies(each -> assertThat(each.line()).contains("assumed", "machine.conf:3"));
  }

  @Test
  void aSiteFileThatLacksAKeyInheritsIt() throws IOException {
    Path site = Files.writeString(directory.resolve("site.conf"), "site.grace-seconds = 3");

    Site changed = Machine.preset("k").atSite(site.toString(), AlgorithmNames.UNCHECKED).site();

    assertThat(changed.graceSeconds()).isEqualTo(3);
    assertThat(changed.usualMostNodes()).isEqualTo(82_944);
  }

  @Test
  void kAndAngaraHaveTheirPublishedSizes() {
    Machine k = Machine.preset("k");
    assertThat(k.topology().whole().nodes()).isEqualTo(82_944);
    assertThat(82_944 * k.processor().flopsPerSecond(2000, 0))
        .isCloseTo(10.62e15, withinPercentage(0.1));
    assertThat(new Routes(k.topology().whole()).ports()).isEqualTo(10);
    assertThat(k.network().tnis()).isEqualTo(4);
    assertThat(k.topology().whole().logicalShape()).containsExactly(48, 54, 32);
    Block angara = Machine.preset("angara").topology().whole();
    Routes routes = new Routes(angara);
    assertThat(angara.nodes()).isEqualTo(32);
    assertThat(IntStream.range(0, 32).map(node -> routes.hops(0, node)).max()).hasValue(5);
    // From (1,0,0,0) to (0,1,0,0): +Y comes before -X.
    assertThat(Routes.next(8, routes.step(8, routes.address(4)))).isEqualTo(12);
  }

  private Machine load(String text) throws IOException {
    return Machine.load(
        Files.writeString(directory.resolve("machine.conf"), text).toString(),
        AlgorithmNames.UNCHECKED);
  }
}
