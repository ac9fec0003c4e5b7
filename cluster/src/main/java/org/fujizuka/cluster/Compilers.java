package org.fujizuka.cluster;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.runtime.hosts.Interrupts;
import org.fujizuka.runtime.output.FinishedFile;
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
   * such as {@code make}, runs with the wrappers first on its {@code PATH}. Interrupting the caller
   * ends it.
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
      Path log = Scratch.watch(Files.createTempFile("fujizuka-", ".log"));
      try {
        int status = awaitExit(builder.redirectOutput(log.toFile()).start());
        String printed = FinishedFile.asItIs(log).read();
        if (status != 0) {
          throw new CompileException(
              String.join(" ", command) + " exited with status " + status + ":\n" + printed);
        }
        return printed;
      } finally {
        Scratch.remove(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int awaitExit(Process process) {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      throw Interrupts.cancellation();
    }
  }
}
