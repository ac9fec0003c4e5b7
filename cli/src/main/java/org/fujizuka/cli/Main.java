package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.fujizuka.cli.commands.CertificatesCommand;
import org.fujizuka.cli.commands.CheckCommand;
import org.fujizuka.cli.commands.CompareCommand;
import org.fujizuka.cli.commands.LibraryCommand;
import org.fujizuka.cli.commands.MachineCommand;
import org.fujizuka.cli.commands.MapCommand;
import org.fujizuka.cli.commands.RunCommand;
import org.fujizuka.cli.commands.ScaleCommand;
import org.fujizuka.cli.commands.TuneCommand;
import org.fujizuka.cli.commands.ValidateCommand;
import org.fujizuka.cli.commands.WorkerCommand;
import org.fujizuka.cli.pjm.DirectMpiexec;
import org.fujizuka.cli.pjm.PjstatCommand;
import org.fujizuka.cli.pjm.PjsubCommand;
import org.fujizuka.cli.pjm.QueueCommands;
import org.fujizuka.cli.pjm.SiteQueries;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.result.ExitStatus;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The entry point. */
@Command(
    name = "fujizuka",
    description = "Emulates the Fugaku supercomputer.",
    subcommands = {
      CheckCommand.class,
      RunCommand.class,
      CompareCommand.class,
      ScaleCommand.class,
      MapCommand.class,
      TuneCommand.class,
      PjsubCommand.class,
      PjstatCommand.class,
      QueueCommands.Wait.class,
      QueueCommands.Delete.class,
      SiteQueries.Acl.class,
      SiteQueries.IdCheck.class,
      SiteQueries.Env.class,
      MachineCommand.class,
      ValidateCommand.class,
      LibraryCommand.class,
      WorkerCommand.class,
      CertificatesCommand.class,
      CompletionCommand.class
    },
    footer = {
      "  java, javac  Run the JDK's tool with Fujizuka's API on the class path.",
      "  mpifcc, mpiFCC, mpifrt, mpicc, mpicxx, mpif90",
      "                Compile a C, C++ or Fortran program for the emulator.",
      "",
      "Examples:",
      "  fujizuka check job.sh",
      "  fujizuka run --report job.html job.sh",
      "  fujizuka map --help",
      "",
      "Exit status: 0 accepted or completed, 1 the job failed or check found that it would, 2"
          + " refused or bad usage, 3 the emulator failed or cannot predict the job."
    })
public final class Main {
  private static final AtomicBoolean TOLD_OF_FULL_HEAP = new AtomicBoolean();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    // A batch job has no terminal to read from.
    System.setIn(InputStream.nullInputStream());
    // A full heap may hit any thread.
    Thread.setDefaultUncaughtExceptionHandler((_, fault) -> emulatorFailed(fault));
    int status;
    try {
      boolean direct = arguments.length > 0 && arguments[0].matches("mpiexec|mpirun");
      status =
          direct
              ? DirectMpiexec.run(List.of(arguments).subList(1, arguments.length))
              : commandLine().execute(arguments);
    } catch (Throwable fault) {
      status = emulatorFailed(fault);
    }
    Scratch.removeAll();
    System.out.flush();
    System.err.flush();
    // The files are written. Stopping a million actors in order would only cost seconds.
    Runtime.getRuntime().halt(status);
  }

  static CommandLine commandLine() {
    CommandLine line = new CommandLine(new Main());
    line.getCommandSpec().version("fujizuka " + Main.class.getPackage().getImplementationVersion());
    Stream.of("check", "run", "compare", "scale", "map", "tune", "pjsub")
        .forEach(
            name ->
                requireNonNull(line.getSubcommands().get(name))
                    .setUnmatchedOptionsArePositionalParams(true));
    return line.setExpandAtFiles(false)
        .setExecutionStrategy(Main::execute)
        .setPosixClusteredShortOptionsAllowed(false)
        .setOverwrittenOptionsAllowed(true)
        .setExecutionExceptionHandler(
            (fault, command, _) ->
                switch (fault) {
                  case BadUsage mistake -> badUsage(mistake, command);
                  case ClusterException lost -> {
                    Terminal.complain(lost.getMessage());
                    yield ExitStatus.EMULATOR_FAILED;
                  }
                  case BadInput refusal -> {
                    Terminal.complain(refusal.getMessage());
                    yield ExitStatus.REFUSED;
                  }
                  case IllegalArgumentException ofTool
                      when ofTool.getCause() instanceof BadInput -> {
                    Terminal.complain(String.valueOf(ofTool.getMessage()));
                    yield ExitStatus.REFUSED;
                  }
                  default -> emulatorFailed(fault);
                })
        .setParameterExceptionHandler((mistake, _) -> badUsage(mistake, mistake.getCommandLine()));
  }

  private static int execute(CommandLine.ParseResult parsed) {
    CommandLine.ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    CommandSpec command = last.commandSpec();
    if (command.parser().unmatchedOptionsArePositionalParams() && !last.isUsageHelpRequested()) {
      try {
        Misspellings.requireKnown(command, last.matchedPositionalValue(0, List.of()));
      } catch (BadUsage mistake) {
        return badUsage(mistake, command.commandLine());
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static int badUsage(Exception mistake, CommandLine command) {
    Terminal.complain(
        (mistake instanceof CommandLine.UnmatchedArgumentException unknown
                ? Misspellings.describe(unknown)
                : mistake.getMessage())
            + ". See '"
            + command.getCommandSpec().qualifiedName()
            + " --help'.");
    return ExitStatus.REFUSED;
  }

  private static int emulatorFailed(Throwable fault) {
    if (!(fault instanceof OutOfMemoryError)) {
      System.err.println("fujizuka: the emulator failed, which is a fault of its own:");
      fault.printStackTrace(System.err);
    } else if (!TOLD_OF_FULL_HEAP.getAndSet(true)) {
      System.err.println(
          "fujizuka: the emulator ran out of its "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MiB of heap, which holds the actors and the messages on their way."
              + " Raise FUJIZUKA_HEAP, or from Java send sizes (Buffer.ofSize) instead of"
              + " arrays.");
    }
    return ExitStatus.EMULATOR_FAILED;
  }
}
