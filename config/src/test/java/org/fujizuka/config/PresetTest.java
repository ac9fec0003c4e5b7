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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PresetTest {
  @TempDir Path directory;

  @Test
  void everyConstantIsMarkedPublishedFittedOrAssumed() {
    Config preset =
        ConfigFactory.parseResources(Preset.class, "fugaku.conf")
            .resolve()
            .withoutPath("sources")
            .withoutPath("name");
    List<String> constants =
        preset.entrySet().stream()
            .map(entry -> entry.getKey().replaceFirst("\\.(value.*|published|fitted|assumed)$", ""))
            .distinct()
            .toList();

    assertThat(constants).hasSizeGreaterThan(40);
    for (String constant : constants) {
      assertThat(
              Stream.of("published", "fitted", "assumed")
                  .filter(mark -> preset.hasPath(constant + "." + mark)))
          .as(constant)
          .hasSize(1);
    }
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
        "topology.route-order = \"x y\"",
        "network {"
      })
  void aMistakeIsRefusedWithItsLine(String text) {
    assertThatThrownBy(() -> load("\n" + text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("machine.conf: 2");
  }

  private Machine load(String text) throws IOException {
    return Machine.load(Files.writeString(directory.resolve("machine.conf"), text).toString());
  }
}
