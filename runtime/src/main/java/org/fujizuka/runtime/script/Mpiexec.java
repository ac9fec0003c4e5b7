package org.fujizuka.runtime.script;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.storage.Area;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.mpiexec.MpiexecLine;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.jobs.script.Wrappers;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.output.RankFiles;
import org.fujizuka.runtime.programs.NativePrograms;
import org.fujizuka.runtime.programs.Programs;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.shell.Call;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.storage.file.AreaPath;
import org.jspecify.annotations.Nullable;

/** Carries out the script's calls of {@code mpiexec}. */
public final class Mpiexec {
  /** Starts each finding about a call. */
  public static final String PREFIX = "mpiexec: ";

  private static final int MOST_INPUT_BYTES = 64 << 20;

  /** A call that has its seats. */
  record Seated(
      MpiexecLine line, Path directory, int[] counts, ProcessSlots seats, LaunchOutput printed) {
    RankFiles output() {
      return printed.files;
    }

    boolean joinsStreams() {
      return line.stdout().equals(line.stderr());
    }

    int ranks() {
      return seats.nodes().length;
    }
  }

  private final ScriptContext context;
  private final JobRun run;
  private final Variation variation;
  private final Programs programs;
  final NativePrograms natives;
  private final List<Seated> running = new CopyOnWriteArrayList<>();
  private int calls;
  private volatile @Nullable RankFiles latest;

  Mpiexec(ScriptContext context, Variation variation) {
    this.variation = variation;
    this.context = context;
    run = context.run();
    programs =
        new Programs(context.files().directory(), context.standIns().scratch(), context.findings());
    natives = new NativePrograms(context.substitutions().computeFactorOn(run.job().machine()));
  }

  /**
   * Gives a call its nodes and its files, until {@link #release}. Throws {@link BadInput} if it
   * fails there.
   */
  Seated seat(Call call) {
    calls++;
    forgetPrograms();
    latest = running.isEmpty() ? null : latest;
    MpiexecLine line =
        MpiexecLine.parse(
            call.arguments(),
            call.environment(),
            name -> context.paths().file(call.directory(), name),
            context.findings()::warn);
    int most = run.job().machine().site().runningMpiexecs();
    if (!running.isEmpty()
        && (line.vcoordFile().isEmpty()
            || running.getFirst().line().vcoordFile().isEmpty()
            || running.size() >= most)) {
      throw new BadInput(
          "[ERR.] PLE 0008 plexec must be started sequentially. Wait for the other mpiexec first,"
              + " or give each of up to "
              + most
              + " a VCOORD file.");
    }
    line.stdin()
        .filter(
            file ->
                !Files.isRegularFile(file)
                    || !Files.isReadable(file)
                    || file.toFile().length() > MOST_INPUT_BYTES)
        .ifPresent(
            file -> {
              throw new BadInput(
                  "-stdin "
                      + file.getFileName()
                      + " is not a readable file of at most 64 MiB. Give its path from mpiexec's"
                      + " working directory.");
            });
    int[] counts = line.rankCounts(run.slotAllocator());
    ProcessSlots seats = run.slotAllocator().launch(counts, line.vcoordFile(), line.policies());
    AreaPath start = run.storage().areaPathOf(call.directory(), ".");
    if (start.area() == Area.LOCAL && !run.storage().isOnEveryNode(start, seats.nodes())) {
      run.slotAllocator().release(seats);
      throw new BadInput(
          "its working directory "
              + start
              + " is not on every node, since each has a /local of its own. Make it on each first,"
              + " with mpiexec mkdir -p.");
    }
    line.checkOutput(seats.nodes().length, context.findings()::warn);
    running.add(
        new Seated(
            line,
            call.directory(),
            counts,
            seats,
            new LaunchOutput(context, call, line, calls, seats.nodes().length)));
    latest = running.getLast().output();
    return running.getLast();
  }

  /** Returns the ending given, or a failure if the ranks' output could not be written. */
  Termination release(Seated seated, Termination ending) {
    running.remove(seated);

    run.slotAllocator().release(seated.seats());
    Optional<BadInput> lost = seated.output().flush();
    seated.printed().show();
    return lost.isPresent() && ending.outcome() == JobStatus.COMPLETED
        ? Termination.failed(lost.get().getMessage())
        : ending;
  }

  /**
   * A program's words without the site's wrappers, after {@code --substitute}, and with the host's
   * paths for its own files.
   */
  List<String> resolve(List<String> command, Path directory) {
    List<String> bare =
        Wrappers.unwrap(command, name -> SiteCommands.warn(name, context.findings()));
    List<String> words =
        bare.isEmpty()
            ? List.of("true")
            : context.substitutions().substitute(bare.getFirst()).orElse(bare);
    String name = words.getFirst();
    int own =
        Programs.isRank(name) && !name.startsWith(Programs.BUILTIN) ? Programs.ownWords(words) : 1;
    UnaryOperator<String> toHost =
        list ->
            Arrays.stream(list.split(":", -1))
                .map(path -> context.paths().toHost(directory, path))
                .collect(Collectors.joining(":"));
    return Stream.concat(words.stream().limit(own).map(toHost), words.stream().skip(own)).toList();
  }

  /** Whether its ranks are processes of this host, and not programs that run in the emulator. */
  boolean isOfCommands(Seated seated) {
    return seated.line().programs().stream()
        .anyMatch(
            program -> {
              String name = resolve(program.command(), seated.directory()).getFirst();
              return !Programs.isRank(name)
                  && !natives.isRank(name, seated.directory(), program.environment());
            });
  }

  /** What ranks read as their standard input. */
  static byte[] inputOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] input = in.readNBytes(MOST_INPUT_BYTES + 1);
      if (input.length > MOST_INPUT_BYTES) {
        throw new BadInput(
            "a rank's standard input has at most 64 MiB. Let the program open the file.");
      }
      return input;
    } catch (IOException e) {
      throw new BadInput(
          "cannot read the ranks' standard input: "
              + FileErrors.reason(e)
              + ". Leave it in place.");
    }
  }

  /** A program that has a substitute is still loaded, if it is here. */
  Executable load(
      List<String> command, Path directory, Map<String, String> environment, boolean joinsStreams) {
    List<String> words = resolve(command, directory);
    Executable executable =
        Programs.isRank(words.getFirst())
            ? programs.load(words, directory, environment)
            : natives.load(words, directory, environment, joinsStreams);
    return Wrappers.unwrap(command, _ -> {}).stream()
        .findFirst()
        .filter(name -> context.substitutions().substitute(name).isPresent())
        .map(name -> context.paths().file(directory, name))
        .filter(Files::isRegularFile)
        .map(executable::loadedFrom)
        .orElse(executable);
  }

  List<World.Application> parts(Seated seated) {
    byte[] input = seated.line().stdin().map(Mpiexec::inputOf).orElse(new byte[0]);
    return IntStream.range(0, seated.counts().length)
        .mapToObj(
            i -> {
              MpiexecLine.Program program = seated.line().programs().get(i);
              return new World.Application(
                  seated.counts()[i],
                  load(
                      program.command(),
                      seated.directory(),
                      program.environment(),
                      seated.joinsStreams()),
                  program.environment(),
                  input);
            })
        .toList();
  }

  /** Before the parts of another call, since the script may have rebuilt a program. */
  void forgetPrograms() {
    natives.forget();
    programs.forget();
  }

  /** {@code started} says that the processes are there already. Returns what kills them. */
  Runnable launch(
      Seated seated,
      List<World.Application> parts,
      RankOutput output,
      boolean started,
      Consumer<Termination> then) {
    Mca mca =
        run.job()
            .machine()
            .mca()
            .with(variation.over(seated.line().mca()), Algorithms.ALL, context.findings()::warn);
    try {
      run.requireRoom(seated.ranks());
      run.simulation().requireProcesses(parts);
    } catch (BadInput tooBig) {
      return run.simulation()
          .at(0, () -> then.accept(new Termination(JobStatus.REFUSED, 1, tooBig.getMessage())));
    }
    return run.start(
        new LaunchRequest(
            seated.directory(),
            new World(seated.seats(), parts, null),
            mca,
            started ? List.of() : seated.line().prefixes(),
            output,
            words ->
                load(
                    words,
                    seated.directory(),
                    parts.getFirst().environment(),
                    seated.joinsStreams())),
        started,
        then);
  }

  /** Writes what ranks have printed. Safe to call from any thread. */
  void flush() {
    running.forEach(seated -> seated.output().flush());
  }

  /** The files of the latest launch. Safe to call from any thread. */
  Optional<RankFiles> output() {
    return Optional.ofNullable(latest);
  }
}
