package org.fujizuka.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.fujizuka.runtime.shell.Shell;

/**
 * Builds C, C++ and Fortran programs for the emulator, with the wrappers that a job script has on
 * its {@code PATH}. They need gcc, and g++ or gfortran for those languages.
 *
 * {@snippet :
 * Compilers.run(directory, "mpifrtpx", "-Kfast", "-o", "solver", "solver.f90");
 * }
 */
public final class Compilers {
  private Compilers() {}

  /**
   * Runs a wrapper such as {@code mpifccpx} or {@code mpifrtpx} in a directory. Any other command,
   * such as {@code make}, runs with the wrappers first on its {@code PATH}.
   *
   * @return what it has printed, such as warnings
   * @throws CompileException if it fails
   */
  public static String run(Path directory, String... command) {
    if (command.length == 0 || !Files.isDirectory(directory)) {
      throw new IllegalArgumentException("give a directory that exists, and a command");
    }
    // Java would look for the command on this JVM's PATH, and env looks on the new one.
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("env"), Stream.of(command)).toList())
            .directory(directory.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true);
    builder
        .environment()
        .merge(
            "PATH",
            Shell.commandsDirectory().toString(),
            (users, ours) -> ours + File.pathSeparator + users);
    try {
      Process process = builder.start();
      String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
      int status = process.onExit().join().exitValue();
      if (status != 0) {
        throw new CompileException(
            String.join(" ", command) + " exited with status " + status + ":\n" + printed);
      }
      return printed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
