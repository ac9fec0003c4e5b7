package org.fujizuka.runtime.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.bridge.toolchain.Toolchain;
import org.fujizuka.compute.ComputeChoice;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.script.Wrappers;
import org.fujizuka.protocol.run.ProgramForm;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.NativeFiles;
import org.fujizuka.runtime.shell.StandIns;

/**
 * Finds the executables that a job's commands name, and makes those that use our MPI library ready
 * to run.
 */
public final class NativePrograms {

  private final ComputeChoice compute;
  private final String constants;

  // What is known of the files of the present call.
  private final Map<Path, NativeProgram.Linkage> linkages = new HashMap<>();
  private final Map<Path, ProgramForm.Binary> binaries = new HashMap<>();
  private boolean used;

  /** {@code constants} are the job's for the processor model. */
  public NativePrograms(ComputeChoice compute, String constants) {
    this.compute = compute;
    this.constants = constants;
  }

  /**
   * Looks for a program as {@code mpiexec} does: on the {@code PATH}, and then in the working
   * directory.
   */
  public static Optional<Path> find(String name, Path directory, Map<String, String> environment) {
    Stream<String> folders =
        name.contains("/")
            ? Stream.of("")
            : Stream.concat(
                Arrays.stream(environment.getOrDefault("PATH", "").split(":", -1)), Stream.of("."));
    return folders
        .map(folder -> directory.resolve(ByteText.path(folder)).resolve(ByteText.path(name)))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  static String advice(String name) {
    return "To stand in for it, run with --substitute "
        + Wrappers.baseName(name)
        + "='builtin:patterns halo 100 32768' or another command.";
  }

  /** The file of a command, if it can run on this host. */
  public Path require(String name, Path directory, Map<String, String> environment) {
    Path file =
        find(name, directory, environment)
            .orElseThrow(
                () ->
                    new BadInput(
                        "'"
                            + name
                            + "' is not on this host. Build it after 'fujizuka env'. "
                            + advice(name)));
    if (linkageOf(file) == NativeProgram.Linkage.FOR_A64FX) {
      throw new BadInput(
          "'"
              + name
              + "' was built for the A64FX, and cannot run here. Build it again after 'fujizuka"
              + " env'. "
              + advice(name));
    } else if (linkageOf(file) == NativeProgram.Linkage.ANOTHER) {
      throw new BadInput(
          "'"
              + name
              + "' was built with another MPI library. Build it again after 'fujizuka env'. "
              + advice(name));
    }
    return file;
  }

  private NativeProgram.Linkage linkageOf(Path file) {
    return linkages.computeIfAbsent(file, NativeProgram::linkageOf);
  }

  /** Whether the command is a program that was built with the wrappers. */
  public boolean isRank(String name, Path directory, Map<String, String> environment) {
    return find(name, directory, environment)
        .filter(file -> linkageOf(file) == NativeProgram.Linkage.OURS)
        .isPresent();
  }

  public Executable load(
      List<String> command, Path directory, Map<String, String> environment, boolean joinsStreams) {
    Path file = require(command.getFirst(), directory, environment);
    boolean indirect = linkageOf(file) != NativeProgram.Linkage.OURS;
    if (indirect && !environment.containsKey(StandIns.VARIABLE)) {
      throw new BadInput(
          "'"
              + command.getFirst()
              + "' cannot be an MPI process. Build it with mpifcc, mpiFCC or mpifrt, or run"
              + " builtin:NAME, Program.java or java -cp PATH CLASS.");
    }
    used = true;
    return Executable.of(
        new ProgramForm.Native(
            binaries.computeIfAbsent(file, NativeFiles::describe),
            binaries.computeIfAbsent(Toolchain.standard().mpiLibrary(), NativeFiles::describe),
            List.copyOf(command),
            ByteText.of(directory),
            compute.factor(),
            constants,
            joinsStreams,
            indirect));
  }

  /** Forgets what is known of the files, since the script may have rebuilt a program. */
  public void forget() {
    linkages.clear();
    binaries.clear();
  }

  /** Present once a native program has been loaded. */
  public Optional<ComputeChoice> compute() {
    return used ? Optional.of(compute) : Optional.empty();
  }
}
