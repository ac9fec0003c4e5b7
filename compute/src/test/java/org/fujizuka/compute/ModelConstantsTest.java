package org.fujizuka.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelConstantsTest {
  private static final Processor A64FX = Machine.standard().processor();

  @TempDir Path here;

  private Processor processorOf(String text) throws IOException {
    Path file = Files.writeString(here.resolve("own.conf"), text);
    return Machine.load(file.toString(), AlgorithmNames.UNCHECKED).processor();
  }

  @Test
  void aMachineFileReachesTheModelInPlainDecimals() throws IOException {
    Processor own =
        processorOf(
            "node.memory-bytes-per-second = 2e12\nnode.cores = 64\nprocessor.l1.bytes = 32 KiB");
    Map<String, String> variables = new HashMap<>();
    ModelConstants.put(
        variables, ModelConstants.ofJob(own, 2, 60), 2000, ProcessShare.ofWholeNode(own));
    assertThat(variables.get(ModelConstants.VARIABLE).split(" ", -1))
        .contains(
            "l1.bytes=32768",
            "job.memory-bytes-per-second=2000000000000",
            "job.cores=64",
            "job.group-cores=16",
            "job.megahertz=2000",
            "job.pipe-share=0.5")
        .allMatch(pair -> pair.matches("[\\w.-]+=\\d+(\\.\\d+)?"));
  }

  @Test
  void aJobWithoutTheModelDropsAnInheritedVariable() {
    Map<String, String> variables = new HashMap<>(Map.of(ModelConstants.VARIABLE, "old=1"));
    ModelConstants.put(variables, "", 2000, ProcessShare.ofWholeNode(A64FX));
    assertThat(variables).isEmpty();
  }

  @Test
  void aZeroDivisorOrANegativeConstantIsRefusedWithItsLine() {
    assertThatThrownBy(() -> processorOf("\nprocessor.l1.bytes = 0"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("own.conf:2: processor.l1.bytes must be");
    assertThatThrownBy(() -> processorOf("processor.l1.bytes = -1"))
        .hasMessageContaining("own.conf:1: processor.l1.bytes must be a number from");
  }

  @Test
  void ranksShareTheCoresAndTheGroupsOfTheirNode() {
    float[] equal = new float[0];
    assertThat(ProcessShare.ofWholeNode(A64FX)).isEqualTo(new ProcessShare(48, 4, 1));
    assertThat(ProcessShare.of(A64FX, 3, equal, 0)).isEqualTo(new ProcessShare(16, 2, 1.5));
    assertThat(ProcessShare.of(A64FX, 4, equal, 0)).isEqualTo(new ProcessShare(12, 1, 1));
    assertThat(ProcessShare.of(A64FX, 48, equal, 0)).isEqualTo(new ProcessShare(1, 1, 12));
    assertThat(ProcessShare.of(A64FX, 2, new float[] {0.5f, 0.5f, 0.125f, 0.125f}, 1))
        .isEqualTo(new ProcessShare(6, 1, 2));
  }
}
