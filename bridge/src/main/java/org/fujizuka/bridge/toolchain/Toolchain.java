package org.fujizuka.bridge.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;

/**
 * A directory with the headers, libraries and compiler wrappers that C and Fortran programs need.
 *
 * <p>The directory is unpacked at its first use, which takes no compiler. The libraries are
 * compiled when this class or a wrapper first needs them. Each step works in a draft and renames
 * that into place, so any number of threads and processes may share the directory.
 */
public final class Toolchain {
  /** The library that a program built with the MPI wrappers asks the loader for. */
  public static final String MPI_LIBRARY = "libfujizuka-mpi.so";

  /** The library that a job script's processes and the ranks' children preload. */
  public static final String NODE_LIBRARY = "libfujizuka-node.so";

  static final List<String> WRAPPERS =
      List.of(
          "fcc",
          "FCC",
          "frt",
          "fccpx",
          "FCCpx",
          "frtpx",
          "mpifcc",
          "mpiFCC",
          "mpifrt",
          "mpifccpx",
          "mpiFCCpx",
          "mpifrtpx",
          "mpicc",
          "mpicxx",
          "mpic++",
          "mpif77",
          "mpif90",
          "mpifort");

  private static final Set<PosixFilePermission> EXECUTABLE =
      PosixFilePermissions.fromString("rwxr-xr-x");

  private final Map<String, String> environment;

  Toolchain(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Returns the toolchain in {@code $FUJIZUKA_TOOLCHAIN}, which the launcher sets, or else the one
   * in the user's cache. This call itself touches no file.
   */
  public static Toolchain standard() {
    return new Toolchain(System.getenv());
  }

  /** Returns where the toolchain is or will be. */
  public Path directory() {
    return variable("FUJIZUKA_TOOLCHAIN")
        .map(Path::of)
        .orElseGet(() -> userCache().resolve("fujizuka").resolve(cacheName()))
        .toAbsolutePath();
  }

  /**
   * Adds the variable that tells the wrappers where the user's plugins are kept, which holds even
   * if a script changes {@code HOME}.
   */
  public void addCacheTo(Map<String, String> variables) {
    variables.put(
        "FUJIZUKA_CACHE",
        variable("FUJIZUKA_CACHE").orElse(userCache().resolve("fujizuka").toString()));
  }

  /** Returns the directory of the compiler wrappers. They need no launcher and start no JVM. */
  public Path bin() {
    return unpacked().resolve("bin");
  }

  /**
   * Returns the MPI library, compiled if need be. The node library lies beside it.
   *
   * @throws BadInput if there is no C compiler, or the directory cannot be written
   */
  public Path mpiLibrary() {
    Path top = unpacked();
    Path library = top.resolve("lib").resolve(MPI_LIBRARY);
    if (!Files.exists(library)) {
      compileLibraries(top);
    }
    return library;
  }

  /**
   * Returns the node library, which every job script needs. An archive or an image names a prebuilt
   * one in {@code $FUJIZUKA_NODE_LIBRARY}, for hosts that have no compiler.
   */
  public Path nodeLibrary() {
    return variable("FUJIZUKA_NODE_LIBRARY")
        .map(Path::of)
        .orElseGet(() -> mpiLibrary().resolveSibling(NODE_LIBRARY));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  private Path userCache() {
    return variable("XDG_CACHE_HOME")
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElseGet(
            () -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".cache"));
  }

  /** Several versions of Fujizuka, and hosts of several kinds, may share one home directory. */
  private static String cacheName() {
    return "native-" + System.getProperty("os.arch") + "-" + ToolchainFiles.CHECKSUM;
  }

  private Path unpacked() {
    Path top = directory();
    try {
      if (!isUnpacked(top)) {
        unpack(top);
      }
      return top;
    } catch (IOException e) {
      throw FileErrors.cannotWrite(top, e);
    }
  }

  private static boolean isUnpacked(Path top) {
    return Files.exists(top.resolve("compiler/compiler.sh"));
  }

  private static void unpack(Path top) throws IOException {
    Path parent = Files.createDirectories(requireNonNull(top.getParent()));
    Path draft = Scratch.watch(Files.createTempDirectory(parent, top.getFileName() + "."));
    try {
      for (Map.Entry<String, String> each : ToolchainFiles.TEXTS.entrySet()) {
        Path file = draft.resolve(each.getKey());
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(file, each.getValue());
      }
      Files.setPosixFilePermissions(draft.resolve("compiler/compiler.sh"), EXECUTABLE);
      Path bin = Files.createDirectory(draft.resolve("bin"));
      for (String name : WRAPPERS) {
        Files.createSymbolicLink(bin.resolve(name), Path.of("../compiler/compiler.sh"));
      }
      Files.setPosixFilePermissions(draft, EXECUTABLE);
      // The rename fails if another process was faster, and that one's copy is as good.
      if (!draft.toFile().renameTo(top.toFile()) && !isUnpacked(top)) {
        throw new IOException("something else is in the way");
      }
    } finally {
      Scratch.remove(draft);
    }
  }

  private void compileLibraries(Path top) {
    ProcessBuilder builder =
        new ProcessBuilder("bash", top.resolve("compiler/build.sh").toString(), "lib")
            .redirectErrorStream(true);
    builder.environment().put("FUJIZUKA_CC", variable("FUJIZUKA_CC").orElse("gcc"));
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new BadInput(output.strip());
      }
    } catch (IOException e) {
      throw new BadInput("the libraries that a job loads are built with bash. Install it.");
    }
  }
}
