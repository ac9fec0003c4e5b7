package org.fujizuka.bridge.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a wrapper comes by its plugin, with scripts in the place of the host's tools. */
class PluginTest {
  @TempDir Path here;

  private void tool(String name, String body) throws IOException {
    Path file = Files.writeString(here.resolve(name), "#!/bin/bash\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private String compile() throws IOException {
    Path source = Files.writeString(here.resolve("a.c"), "int answer(void) { return 42; }\n");
    TestToolchain.Result result =
        TestToolchain.run(
            Map.of(
                "PATH",
                here + ":" + System.getenv("PATH"),
                "FUJIZUKA_CC",
                "own-cc",
                "FUJIZUKA_CACHE",
                here.resolve("cache").toString()),
            TestToolchain.SHARED.bin().resolve("fcc").toString(),
            "-c",
            "-o",
            here.resolve("a.o").toString(),
            source.toString());
    assertThat(result.status()).as(result.output()).isZero();
    assertThat(here.resolve("a.o")).isNotEmptyFile();
    return result.output();
  }

  @Test
  void aCompilerThatIsNotGccBuildsWithoutCountingAndWarns() throws IOException {
    tool("own-cc", "[[ $1 == -v ]] && echo 'other version 1' || exec gcc \"$@\"");
    assertThat(compile())
        .contains("fcc: warning: this code will not count its work", "That needs GCC")
        .hasLineCount(1);
  }

  @Test
  void headersThatCannotBeFetchedAreTriedOnceAndTheCureIsNamed() throws IOException {
    tool(
        "own-cc",
        """
        case $1 in
          -v) echo 'gcc version 12.2.0 (Debian 12.2.0-7)' ;;
          -dumpversion) echo 12 ;;
          -print-file-name=plugin) echo /absent ;;
          *) exec gcc "$@" ;;
        esac\
        """);
    tool("dpkg-query", "printf 12.2.0-7");
    tool("dpkg-deb", "exit 1");
    tool("apt-get", "echo \"${@: -1}\" >>\"${0%/*}/asked\"; exit 100");
    String cure = "apt install gcc-12-plugin-dev";
    assertThat(compile()).startsWith("fujizuka: fetching GCC's plugin headers\n").contains(cure);
    assertThat(compile()).contains(cure).hasLineCount(1);
    assertThat(Files.readAllLines(here.resolve("asked")))
        .containsExactly("gcc-12-plugin-dev=12.2.0-7", "update", "gcc-12-plugin-dev=12.2.0-7");
  }

  @Test
  void aKnownCompilerIsNotAskedAgainAndThePluginIsSharedAmongToolchains() throws IOException {
    Path asked = here.resolve("asked");
    tool("own-cc", "[[ $1 != -v ]] || echo >>\"${0%/*}/asked\"; exec gcc \"$@\"");
    tool("g++", "echo 'the plugin was built again'; exit 1");
    Path source = Files.writeString(here.resolve("a.c"), "int a;\n");
    TestToolchain.compile("fcc", here.resolve("b.c"), "int main(void) { return 0; }\n");
    for (int i = 0; i < 2; i++) {
      assertThat(
              TestToolchain.run(
                  Map.of("PATH", here + ":" + System.getenv("PATH"), "FUJIZUKA_CC", "own-cc"),
                  TestToolchain.SHARED.bin().resolve("fcc").toString(),
                  "-fsyntax-only",
                  source.toString()))
          .isEqualTo(new TestToolchain.Result(0, ""));
    }
    assertThat(Files.readAllLines(asked)).hasSize(1);
  }
}
