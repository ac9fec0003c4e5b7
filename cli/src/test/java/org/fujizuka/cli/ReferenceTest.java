package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferenceTest extends InWorkspace {
  @Test
  void thePageIsWhatTheDeclarationsSay() throws Exception {
    Path made =
        Files.writeString(Workspace.ROOT.resolve("cli/target/reference.md"), Reference.page());
    assertThat(Workspace.ROOT.resolve("docs/reference.md"))
        .as("copy %s there", made)
        .hasSameTextualContentAs(made);
  }

  @Test
  void bashCompletesCommandsAndTheirOptions() throws Exception {
    here.environment.put("LAUNCHER", Workspace.LAUNCHER);
    String script =
        """
        source <("$LAUNCHER" completion)
        offer() {
          COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$* COMPREPLY=()
          $(complete -p fujizuka | grep -o '_complete[^ ]*') 2>/dev/null
          echo "${COMPREPLY[*]}"
        }
        offer fujizuka compa
        offer fujizuka run --rep
        """;
    assertThat(here.finish(here.start("bash", "-c", script)).exits(0).text())
        .isEqualTo("compare\n--report\n");
  }
}
