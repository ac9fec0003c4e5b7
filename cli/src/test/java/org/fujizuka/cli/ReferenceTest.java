package org.fujizuka.cli;
import java.nio.file.Path;
import java.nio.file.Files;
import static org.assertj.core.api.Assertions.assertThat;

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
