package org.fujizuka.runtime.script;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.storage.Area;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.mpiexec.MpiexecLine;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.jobs.script.LaunchLines;
import org.fujizuka.jobs.script.Wrappers;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.output.RankOutputFiles;
import org.fujizuka.runtime.programs.NativePrograms;
import org.fujizuka.runtime.programs.Programs;
import org.fujizuka.runtime.ranks.RankSources;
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

  /** A call whose ranks have been placed on nodes. */
  record Placed(
      MpiexecLine line,
      Path directory,
      int[] counts,
      ProcessSlots slots,
      LaunchOutput printed,
      LaunchRequest.Source source) {
    RankOutputFiles output() {
      return printed.files;
    }

    boolean joinsStreams() {
      return line.stdout().equals(line.stderr());
    }

    int ranks() {
      return slots.nodes().length;
    }
  }

  private final ScriptContext context;
  private final JobRun run;
  private final Variation variation;
  private final Programs programs;
  final NativePrograms natives;
  private final RankSources sources;
  private final List<Placed> running = new CopyOnWriteArrayList<>();

  /** Empty unless the job is recorded. */
  private final Optional<LaunchLines> lines;

  private int calls;
  private volatile @Nullable RankOutputFiles latest;

  Mpiexec(ScriptContext context, Variation variation, Optional<LaunchLines> lines) {
    this.lines = lines;
    this.variation = variation;
    this.context = context;
    run = context.run();
    programs =
        new Programs(context.files().directory(), context.standIns().scratch(), context.findings());
    natives =
        new NativePrograms(
            context.substitutions().computeOn(run.job().machine()), context.constants());
    sources =
        new RankSources(
            run, context.substitutions(), context.constants(), context.files(), context.findings());
  }

  /**
   * Gives a call its nodes and its files, until {@link #release}. Throws {@link BadInput} if it
   * fails there.
   */
  Placed place(Call call) {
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
    ProcessSlots slots = run.slotAllocator().launch(counts, line.vcoordFile(), line.policies());
    AreaPath start = run.storage().areaPathOf(call.directory(), ".");
    if (start.area() == Area.LOCAL && !run.storage().isOnEveryNode(start, slots.nodes())) {
      run.slotAllocator().release(slots);
      throw new BadInput(
          "its working directory "
              + start
              + " is not on every node, since each has a /local of its own. Make it on each first,"
              + " with mpiexec mkdir -p.");
    }
    line.checkOutput(slots.nodes().length, context.findings()::warn);
    running.add(
        new Placed(
            line,
            call.directory(),
            counts,
            slots,
            new LaunchOutput(context, call, line, calls, slots.nodes().length),
            new LaunchRequest.Source(
                call.command() + " " + String.join(" ", call.arguments()),
                lines.map(script -> script.next(call.arguments())).orElse(0),
                false)));
    latest = running.getLast().output();
    return running.getLast();
  }

  /**
   * Frees a call's nodes and writes out its output. Returns the termination given, or a failure if
   * the output could not be written.
   */
  Termination release(Placed placed, Termination termination) {
    running.remove(placed);

    run.slotAllocator().release(placed.slots());
    Optional<BadInput> lost = placed.output().flush();
    placed.printed().show();
    return lost.isPresent() && termination.outcome() == JobStatus.COMPLETED
        ? Termination.failed(lost.get().getMessage())
        : termination;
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
    int own = Programs.isRank(name) ? Programs.ownWords(words) : 1;
    UnaryOperator<String> toHost =
        list ->
            Arrays.stream(list.split(":", -1))
                .map(path -> context.paths().toHost(directory, path))
                .collect(Collectors.joining(":"));
    return Stream.concat(words.stream().limit(own).map(toHost), words.stream().skip(own)).toList();
  }

  /** Whether its ranks are processes of this host, and not programs that run in the emulator. */
  boolean isOfCommands(Placed placed) {
    return placed.line().programs().stream()
        .anyMatch(
            program -> {
              String name = resolve(program.command(), placed.directory()).getFirst();
              return !Programs.isRank(name)
                  && !natives.isRank(name, placed.directory(), program.environment());
            });
  }

  /** Reads the file that ranks get as their standard input. */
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

  /**
   * Loads a command's program. If it has a substitute, the nodes still take the time to load the
   * original file, where that exists.
   */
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

  List<World.Application> parts(Placed placed) {
    byte[] input = placed.line().stdin().map(Mpiexec::inputOf).orElse(new byte[0]);
    return IntStream.range(0, placed.counts().length)
        .mapToObj(
            i -> {
              MpiexecLine.Program program = placed.line().programs().get(i);
              return new World.Application(
                  placed.counts()[i],
                  load(
                      program.command(),
                      placed.directory(),
                      program.environment(),
                      placed.joinsStreams()),
                  program.environment(),
                  input);
            })
        .toList();
  }

  /** Forgets the loaded programs before another call, since the script may have rebuilt one. */
  void forgetPrograms() {
    natives.forget();
    programs.forget();
  }

  /**
   * Starts the launch, and returns an action that kills it. With {@code started}, its processes
   * exist already and take no start-up time.
   */
  Runnable launch(
      Placed placed,
      List<World.Application> parts,
      RankOutput output,
      boolean started,
      Consumer<Termination> then) {
    Mca mca =
        run.job()
            .machine()
            .mca()
            .with(variation.over(placed.line().mca()), Algorithms.ALL, context.findings()::warn);
    try {
      run.requireRoom(parts);
    } catch (BadInput tooBig) {
      return endAtOnce(new Termination(JobStatus.REFUSED, 1, tooBig.getMessage()), then);
    }
    RankSources.Chosen chosen =
        sources.choose(
            new LaunchRequest(
                placed.directory(),
                new World(placed.slots(), parts, null, usesPorts(placed, parts)),
                mca,
                started ? List.of() : placed.line().prefixes(),
                output,
                command -> loadSpawned(command, placed, parts.getFirst().environment()),
                placed.source()),
            started);
    if (!chosen.isExecuted()) {
      placed.output().makeNoFiles();
    }
    return chosen
        .request()
        .map(
            request ->
                run.start(
                    request,
                    started,
                    termination -> then.accept(chosen.atEnd().apply(termination))))
        .orElseGet(() -> endAtOnce(chosen.atEnd().apply(Termination.COMPLETED), then));
  }

  private Runnable endAtOnce(Termination termination, Consumer<Termination> then) {
    return run.simulation().at(0, () -> then.accept(termination));
  }

  /** Only commands with VCOORD files run side by side, so only those can connect. */
  private static boolean usesPorts(Placed placed, List<World.Application> parts) {
    return placed.line().vcoordFile().isPresent()
        && parts.stream()
            .anyMatch(
                part ->
                    part.executable().main() instanceof NativeProgram program
                        && program.usesPorts());
  }

  /**
   * As on Fugaku, a spawned program is looked for in {@code wdir} alone, or else in the caller's
   * directory and then on the {@code PATH}.
   */
  private Executable loadSpawned(
      SpawnRequest.Command command, Placed placed, Map<String, String> environment) {
    Path directory = placed.directory().resolve(ByteText.path(command.directory()));
    Map<String, String> searched = new HashMap<>(environment);
    if (command.wdir().isEmpty()) {
      searched.merge("PATH", ".", (path, here) -> here + ":" + path);
    } else {
      searched.put("PATH", ".");
      directory = context.paths().file(directory, command.wdir()).normalize();
      if (!Files.isDirectory(directory)) {
        throw new BadInput("its wdir '" + command.wdir() + "' is no directory. Make it first.");
      }
    }
    return load(command.words(), directory, searched, placed.joinsStreams());
  }

  /** Writes what ranks have printed. Safe to call from any thread. */
  void flush() {
    running.forEach(placed -> placed.output().flush());
  }

  /** The files of the latest launch. Safe to call from any thread. */
  Optional<RankOutputFiles> output() {
    return Optional.ofNullable(latest);
  }

  /**
   * Whether one of a command line's programs, from this JVM's directory, starts further processes.
   */
  public static boolean spawns(MpiexecLine line) {
    return line.programs().stream()
        .anyMatch(program -> NativeProgram.spawns(ByteText.path(program.command().getFirst())));
  }
}
