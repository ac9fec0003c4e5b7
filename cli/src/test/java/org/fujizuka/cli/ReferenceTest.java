package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void thePageIsWhatTheDeclarationsSay() throws Exception {
    Path made =
        Files.writeString(Workspace.ROOT.resolve("cli/target/reference.md"), Reference.page());
    assertThat(Workspace.ROOT.resolve("docs/reference.md"))
        .as("copy %s there", made)
        .hasSameTextualContentAs(made);
  }
}
