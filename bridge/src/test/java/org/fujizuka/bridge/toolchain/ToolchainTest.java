package org.fujizuka.bridge.toolchain;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolchainTest {
  @Test
  void theLaunchersDirectoryWinsOverTheCacheAndTheCacheOverTheHome() {
    assertThat(directory(Map.of("FUJIZUKA_TOOLCHAIN", "/a", "XDG_CACHE_HOME", "/b")))
        .isEqualTo("/a");
    assertThat(directory(Map.of("XDG_CACHE_HOME", "/b", "HOME", "/c")))
        .startsWith("/b/fujizuka/native-")
        .endsWith(ToolchainFiles.CHECKSUM);
    assertThat(directory(Map.of("XDG_CACHE_HOME", "relative", "HOME", "/c")))
        .startsWith("/c/.cache/fujizuka/");
  }

  @Test
  void aChangeToAnyFileGivesAnotherCache() {
    SortedMap<String, String> changed = new TreeMap<>(ToolchainFiles.TEXTS);
    changed.merge("compiler/flags.sh", "\n", String::concat);
    assertThat(ToolchainFiles.checksum(changed)).isNotEqualTo(ToolchainFiles.CHECKSUM);
  }

  @Test
  void racingToUnpackLeavesOneWholeCopyAndNoDraft(@TempDir Path cache) throws IOException {
    Map<String, String> environment = Map.of("XDG_CACHE_HOME", cache.toString());
    List<CompletableFuture<Path>> racers =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        new Toolchain(environment)::bin, task -> new Thread(task).start()))
            .limit(4)
            .toList();
    assertThat(racers).allSatisfy(bin -> assertThat(bin.join().resolve("mpifrtpx")).isExecutable());
    try (Stream<Path> left = Files.list(cache.resolve("fujizuka"))) {
      assertThat(left).containsExactly(new Toolchain(environment).directory());
    }
  }

  @Test
  void withoutACompilerTheWrappersAreStillThereAndTheLibraryIsRefusedInOneSentence(
      @TempDir Path cache) {
    Toolchain toolchain =
        new Toolchain(Map.of("XDG_CACHE_HOME", cache.toString(), "FUJIZUKA_CC", "absent"));
    assertThat(toolchain.bin().resolve("mpicc")).isExecutable();
    assertThatThrownBy(toolchain::mpiLibrary)
        .isInstanceOf(BadInput.class)
        .hasMessage(
            "the libraries that a job loads need absent. Install gcc, or name another C compiler in"
                + " FUJIZUKA_CC.");
  }

  @Test
  void aPrebuiltNodeLibraryIsUsedWithoutUnpackingAnything(@TempDir Path cache) {
    Toolchain toolchain =
        new Toolchain(
            Map.of("XDG_CACHE_HOME", cache.toString(), "FUJIZUKA_NODE_LIBRARY", "/app/node.so"));
    assertThat(toolchain.nodeLibrary()).hasToString("/app/node.so");
    assertThat(cache).isEmptyDirectory();
  }

  @Test
  void aCacheThatCannotBeWrittenIsNamed(@TempDir Path here) throws IOException {
    Path file = Files.createFile(here.resolve("file"));
    assertThatThrownBy(new Toolchain(Map.of("XDG_CACHE_HOME", file.toString()))::bin)
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("cannot write " + file);
  }

  @Test
  void aWrapperNamesAMissingCompilerAndItsVariable() throws IOException {
    String wrapper = TestToolchain.SHARED.bin().resolve("mpifrtpx").toString();
    assertThat(TestToolchain.run(Map.of("FUJIZUKA_FC", "absent"), wrapper, "a.f90"))
        .isEqualTo(
            new TestToolchain.Result(
                2,
                "mpifrtpx: absent is needed. Install it (Debian: apt install gfortran), or name"
                    + " another in FUJIZUKA_FC.\n"));
  }

  @Test
  void aFortranProgramBuildsAndFindsTheLibraryWithNoLauncher(@TempDir Path here)
      throws IOException {
    Path program =
        TestToolchain.compile(
            "mpifrtpx", here.resolve("a.f90"), "use mpi\ncall MPI_Init(i)\nend\n");
    assertThat(TestToolchain.run(Map.of(), program.toString()).output())
        .startsWith("fujizuka: this process is not an MPI rank.");
    assertThat(TestToolchain.SHARED.nodeLibrary()).isRegularFile();
  }

  @Test
  void theLauncherOffersEveryWrapper() {
    Path launchers = Path.of(requireNonNull(System.getProperty("fujizuka.root")), "bin");
    assertThat(Toolchain.WRAPPERS)
        .allSatisfy(name -> assertThat(launchers.resolve(name)).isSymbolicLink());
  }

  private static String directory(Map<String, String> environment) {
    return new Toolchain(environment).directory().toString();
  }
}
