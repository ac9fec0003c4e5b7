package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void thePageIsWhatTheDeclarationsSay() throws Exception {
    Path page = Workspace.ROOT.resolve("docs/reference.md");
    if (Boolean.getBoolean("fujizuka.writeReference")) {
      Files.writeString(page, Reference.page());
    }
    assertThat(page).as("run './verify docs' to write it anew").hasContent(Reference.page());
  }
}
