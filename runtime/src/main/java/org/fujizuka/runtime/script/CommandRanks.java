package org.fujizuka.runtime.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.compute.ModelConstants;
import org.fujizuka.compute.ProcessShare;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.mpiexec.LinePrefix;
import org.fujizuka.jobs.mpiexec.MpiexecLine;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.jobs.script.Wrappers;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.output.RankOutputFiles;
import org.fujizuka.runtime.programs.Programs;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.shell.Call;
import org.fujizuka.runtime.shell.Shell;
import org.fujizuka.runtime.shell.SitePaths;
import org.fujizuka.runtime.shell.StandIns;

/**
 * An {@code mpiexec} whose ranks are plain commands. They run as processes of the script, so their
 * {@code sleep} is virtual. If each starts an MPI program, those become one launch.
 */
final class CommandRanks {
  /** Tells a stand-in's call which {@code mpiexec} and which rank it is of. */
  static final String VARIABLE = "FUJIZUKA_RANK";

  private static final String COMMAND_START =
      "((?:^|[;&|(\\n]|\\b(?:exec|time|env|then|else|do|numactl [^;&|\\n]*?) ) *(?:\\w+=\\S* +)*)";
  private static final int NOT_FOUND = 127;
  private static final int MOST_SIGNALS = 64;

  final Call call;
  final Mpiexec.Placed placed;
  private final ScriptContext context;
  private final Mpiexec mpiexec;
  private final SortedMap<Integer, Call> waiting = new TreeMap<>();
  private final List<List<String>> ranks = new ArrayList<>();

  CommandRanks(ScriptContext context, Mpiexec mpiexec, Call call, Mpiexec.Placed placed) {
    this.context = context;
    this.mpiexec = mpiexec;
    this.call = call;
    this.placed = placed;
    Placement placement =
        new Placement(context.run().job().allocation().block().nodes(), placed.slots().nodes());
    for (int i = 0; i < placed.counts().length; i++) {
      MpiexecLine.Program program = placed.line().programs().get(i);
      List<String> command = commandOf(program);
      IntStream.range(0, placed.counts()[i])
          .forEach(
              _ -> ranks.add(describe(ranks.size(), placement, program.environment(), command)));
    }
  }

  private List<String> commandOf(MpiexecLine.Program program) {
    List<String> command = mpiexec.resolve(program.command(), placed.directory());
    String name = command.getFirst();
    if (Programs.isRank(name)) {
      return name.startsWith(Programs.BUILTIN)
          ? command
          : Stream.concat(Stream.of("java"), command.stream().skip(name.endsWith(".java") ? 0 : 1))
              .toList();
    }
    Path file = mpiexec.natives.require(name, placed.directory(), program.environment());
    boolean wraps = name.matches(".*(sh|env|time)");
    // Each node runs its own copy of what is in /local.
    String path = context.paths().tree().toSite(ByteText.of(file));
    return Stream.concat(
            Shell.asOnFugaku(name).map(List::stream).orElse(Stream.of(path)),
            command.stream().skip(1).map(word -> wraps ? withSubstitutes(word) : word))
        .toList();
  }

  /** A path where a command starts becomes a bare name, so that the shell finds its stand-in. */
  private String withSubstitutes(String text) {
    return context.substitutions().substitutedNames().stream()
        .reduce(
            text,
            (result, name) ->
                result.replaceAll(
                    COMMAND_START
                        + "([\"']?)[^\\s;&|=]*/"
                        + Pattern.quote(name)
                        + "\\2(?![^\\s;&|)])",
                    "$1" + Matcher.quoteReplacement(name)));
  }

  /** Describes a rank's process in the form that {@code ranks.sh} reads. */
  private List<String> describe(
      int rank, Placement placement, Map<String, String> environment, List<String> command) {
    context.run().storage().noteCommandOn(placement.node(rank));
    Map<String, String> variables = new TreeMap<>(environment);

    variables.putAll(
        Map.of(
            NativeProgram.NODE,
            "" + placement.node(rank),
            "PMIX_RANK",
            "" + rank,
            "PLE_RANK_ON_NODE",
            "" + placement.indexOnNode(rank),
            StandIns.VARIABLE,
            context.standIns().rankBin().resolve(StandIns.NATIVE).toString(),
            VARIABLE,
            call.pid() + ":" + rank));
    Job job = context.run().job();
    ModelConstants.put(
        variables,
        context.constants(),
        job.megahertz(),
        ProcessShare.of(
            job.machine().processor(),
            placement.ranksOn(placement.node(rank)),
            placed.slots().shares(),
            rank));
    variables.merge(
        "PATH", context.standIns().rankBin().toString(), (users, bin) -> bin + ":" + users);
    variables
        .entrySet()
        .removeIf(
            each ->
                !each.getKey().equals(SitePaths.DIRECTORY)
                    && each.getValue().equals(call.environment().get(each.getKey())));
    return Stream.of(
            Stream.of(
                placed.line().stdin().map(Path::toString).orElse("/dev/null"),
                captured(rank, false).toString(),
                captured(rank, true).toString(),
                "" + variables.size()),
            variables.entrySet().stream().map(Object::toString),
            command.stream())
        .flatMap(words -> words)
        .toList();
  }

  private Path captured(int rank, boolean error) {
    return context
        .standIns()
        .scratch()
        .resolve(
            "printed-"
                + call.pid()
                + "-"
                + rank
                + (error && !placed.joinsStreams() ? ".err" : ".out"));
  }

  /** Says what the ranks are doing, for the report of a job that has reached its limit. */
  String activity() {
    return "the ranks of an mpiexec were running the command "
        + Wrappers.baseName(placed.line().programs().getFirst().command().getFirst());
  }

  long startUpPs() {
    return context.run().job().startUpPs(placed.slots());
  }

  /** Has the {@code mpiexec} stand-in start the ranks as its children. */
  void start() {
    context.standIns().startRanks(call, ranks);
  }

  boolean owns(Call other) {
    return other.environment().getOrDefault(VARIABLE, "").startsWith(call.pid() + ":");
  }

  /** Holds a rank's call of an MPI program until all ranks have made theirs. */
  void hold(Call program) {
    if (waiting.putIfAbsent(
            Integer.valueOf(requireNonNull(program.environment().get(VARIABLE)).split(":", 2)[1]),
            program)
        != null) {
      throw new BadInput("a rank can run one MPI program at a time. Wait for the first.");
    }
  }

  /** The calls that are held. */
  List<Call> held() {
    return List.copyOf(waiting.values());
  }

  /** Starts the calls that are held, which must be one of each rank. Returns what kills them. */
  Runnable launch(Consumer<Termination> then) {
    List<Call> calls = held();
    waiting.clear();
    if (calls.size() < placed.ranks()) {
      throw new BadInput(
          "only "
              + calls.size()
              + " of the "
              + placed.ranks()
              + " ranks started an MPI program, which would hang in MPI_Init. Let each start one.");
    }
    mpiexec.forgetPrograms();
    Map<Object, byte[]> inputs = new HashMap<>();
    List<World.Application> parts =
        IntStream.range(0, calls.size()).mapToObj(rank -> partOf(calls.get(rank), inputs)).toList();
    RankOutputFiles output =
        new RankOutputFiles(
            rank -> context.standIns().outputOf(calls.get(Math.min(rank, calls.size() - 1)), false),
            rank -> context.standIns().outputOf(calls.get(Math.min(rank, calls.size() - 1)), true),
            0);
    return mpiexec.launch(
        placed,
        parts,
        output,
        true,
        termination -> {
          var _ = output.flush();
          then.accept(termination);
        });
  }

  /**
   * The application that one rank has called. {@code inputs} caches standard input by file, so that
   * ranks share one copy.
   */
  private World.Application partOf(Call program, Map<Object, byte[]> inputs) {

    List<String> command =
        Stream.concat(
                Stream.of(program.command()).filter(name -> !name.equals(StandIns.NATIVE)),
                program.arguments().stream())
            .toList();
    Map<String, String> environment = program.environment();
    return new World.Application(
        1,
        mpiexec.load(command, program.directory(), environment, program.joinsStreams()),
        environment,
        program
            .inputKey()
            .map(key -> inputs.computeIfAbsent(key, _ -> Mpiexec.inputOf(program.stream(0))))
            .orElse(new byte[0]));
  }

  /**
   * Moves what the ranks have printed to their files, and judges their exit statuses, which come in
   * the order of the ranks.
   */
  Termination end(List<String> statuses) {
    for (int rank = 0; rank < placed.ranks(); rank++) {
      keep(rank, false);
      keep(rank, true);
    }
    return IntStream.range(0, statuses.size())
        .filter(rank -> !statuses.get(rank).equals("0"))
        .boxed()
        .findFirst()
        .map(
            rank -> {
              int status = Integer.parseInt(statuses.get(rank));
              return new Termination(
                  JobStatus.FAILED,
                  status,
                  status > 128 && status <= 128 + MOST_SIGNALS
                      ? NativeProgram.signalWarning("(rank=" + rank + ")", status - 128)
                      : "rank "
                          + rank
                          + " exited with status "
                          + status
                          + (status == NOT_FOUND
                              ? ", since a command was not found. A wrapper's file finds a"
                                  + " substitute by its bare name, with no directory."
                              : "."));
            })
        .orElse(Termination.COMPLETED);
  }

  private void keep(int rank, boolean error) {
    Path file = captured(rank, error);
    if (!Files.exists(file)) {
      return;
    }

    byte[] prefix =
        placed.line().prefixes().isEmpty()
            ? new byte[0]
            : LinePrefix.of(
                    placed.line().prefixes(),
                    context.run().elapsedPs(),
                    rank,
                    context.run().job().nodeId(placed.slots().nodes()[rank]))
                .getBytes(UTF_8);
    try (InputStream in = Files.newInputStream(file)) {
      boolean atStart = true;
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        atStart =
            LinePrefix.write(
                block,
                0,
                block.length,
                atStart,
                () -> prefix,
                (bytes, offset, length) ->
                    placed.output().write(rank, error, bytes, offset, length));
      }
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
