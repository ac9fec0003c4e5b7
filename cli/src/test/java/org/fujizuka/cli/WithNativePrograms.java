package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For tests that build C, C++ and Fortran programs with the wrappers. */
abstract class WithNativePrograms extends InWorkspace {
  static final Path SOURCES = Workspace.ROOT.resolve("cli/src/test/resources/native");

  /** Builds a source of the tests under its name without the ending. */
  void build(String source, String... flags) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(source.endsWith(".c") ? "mpifccpx" : "mpifrtpx", "-g", "-Wall", "-Werror"));
    words.addAll(List.of(flags));
    words.addAll(
        List.of(
            "-o", source.substring(0, source.indexOf('.')), SOURCES.resolve(source).toString()));
    assertThat(here.fujizuka(words.toArray(String[]::new)).exits(0).text()).isEmpty();
  }

  /** Runs commands as a user would after {@code fujizuka env}. */
  Workspace.Run shell(String commands) throws Exception {
    here.environment.merge(
        "PATH", Workspace.ROOT.resolve("bin") + ":" + System.getenv("PATH"), (own, _) -> own);
    return here.finish(here.start("bash", "-ec", commands));
  }
}
