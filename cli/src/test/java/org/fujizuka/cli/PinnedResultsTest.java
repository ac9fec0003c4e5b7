package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Holds what the examples give, so that no result changes unnoticed. After a change to the model
 * that is meant, copy the files that the failures name.
 */
class PinnedResultsTest extends InWorkspace {
  private static final Path PINNED = Workspace.ROOT.resolve("cli/src/test/resources/pinned");

  /** Each script with its options. The whole-machine ones run on fewer nodes. */
  static final List<String> EXAMPLES =
      List.of(
          "acp.sh",
          "deadlock.sh",
          "full-machine-io.sh -L rscgrp=small,node=4x6x8:torus",
          "full-machine.sh -L node=8x12x16",
          "halo.sh",
          "ring.sh",
          "seism3d.sh --machine k",
          "storage.sh",
          "tuning.sh");

  @ParameterizedTest
  @FieldSource("EXAMPLES")
  void anExampleKeepsItsResult(String line) throws Exception {
    List<String> words = List.of(line.split(" ", -1));
    // A file outside the job's directory gets its servers by its whole path, which differs by host.
    try (Stream<Path> files = Files.list(Workspace.ROOT.resolve("examples"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, here.directory.resolve(file.getFileName()));
      }
    }
    here.run(words.getFirst(), words.stream().skip(1).toArray(String[]::new));
    assertPinned(words.getFirst().replace(".sh", ".json"), here.read("result.json"));
  }

  @Test
  void everyExampleIsPinned() throws IOException {
    try (Stream<Path> files = Files.list(Workspace.ROOT.resolve("examples"))) {
      assertThat(files.map(file -> file.getFileName().toString()).filter(n -> n.endsWith(".sh")))
          .containsExactlyInAnyOrderElementsOf(
              EXAMPLES.stream().map(line -> line.split(" ", -1)[0]).toList());
    }
  }

  @Test
  void theShapesKeepTheirTimes() throws Exception {
    assertPinned(
        "CompareShapes.txt",
        here.fujizuka("java", Workspace.example("CompareShapes.java")).exits(0).text());
  }

  static void assertPinned(String name, String text) throws IOException {
    Path made = Files.createDirectories(Workspace.ROOT.resolve("cli/target/pinned")).resolve(name);
    assertThat(Files.writeString(made, text))
        .as("if the change is meant, copy %s to %s", made, PINNED)
        .hasSameTextualContentAs(PINNED.resolve(name));
  }
}
