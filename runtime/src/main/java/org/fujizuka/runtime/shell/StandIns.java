package org.fujizuka.runtime.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.bridge.process.ClockTable;
import org.fujizuka.bridge.process.StartFailure;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.workloads.Builtins;

/**
 * A private directory with the stand-in commands and their calls. A call is a few files named after
 * its process: a request, a mark that the request is whole, a reply, and a pipe that wakes it.
 */
public final class StandIns {

  public static final String LLIO_TRANSFER = "llio_transfer";
  public static final String DIR_TRANSFER = "dir_transfer";
  public static final String SORT_LIBP = "sort_libp";

  /** The stand-in whose arguments are a native program and its own. */
  public static final String NATIVE = "fujizuka-program";

  /** The variable in which the MPI library finds the path of that stand-in. */
  public static final String VARIABLE = "FUJIZUKA_STAND_IN";

  private static final String RANKS_ENDED = "ranks-ended";
  static final Map<String, Call.Kind> KINDS =
      Map.ofEntries(
          Map.entry("mpiexec", Call.Kind.MPIEXEC),
          Map.entry("mpirun", Call.Kind.MPIEXEC),
          Map.entry(LLIO_TRANSFER, Call.Kind.TRANSFER),
          Map.entry(SORT_LIBP, Call.Kind.TRANSFER),
          Map.entry(DIR_TRANSFER, Call.Kind.TRANSFER),
          Map.entry(RANKS_ENDED, Call.Kind.RANKS_ENDED),
          Map.entry("module", Call.Kind.SITE),
          Map.entry("spack", Call.Kind.SITE),
          Map.entry("numactl", Call.Kind.SITE),
          Map.entry("fapp", Call.Kind.SITE),
          Map.entry("fipp", Call.Kind.SITE),
          Map.entry("pjsub", Call.Kind.SITE));

  private static final String READY = ".ready";

  private final Path root;
  private final Path calls;

  private final ClockTable clockTable;

  private StandIns(Path root, Path nodeLibrary) {
    try {
      clockTable = new ClockTable(nodeLibrary, root.toString());
    } catch (StartFailure refused) {
      throw new BadInput("the script could not be started: " + refused.getMessage() + ".");
    }
    this.root = root;
    calls = root.resolve("calls");
  }

  /**
   * {@code programs} are the names that have substitutes. A job that {@code submits} keeps the real
   * {@code pjsub}.
   */
  public static StandIns create(Set<String> programs, boolean submits, Path nodeLibrary) {
    try {
      StandIns standIns = new StandIns(Scratch.directory("fujizuka-"), nodeLibrary);
      Files.createDirectory(standIns.calls);
      Files.createDirectory(standIns.bin());
      Files.createDirectory(standIns.scratch());
      Files.writeString(standIns.root.resolve("emulator"), ProcessHandle.current().pid() + "\n");
      Files.createDirectory(standIns.rankBin());
      Files.createFile(standIns.emptyFile());
      install(
          "stand-in.sh",
          KINDS.keySet().stream()
              .filter(name -> !submits || !name.equals("pjsub"))
              .map(standIns::command));
      install(
          "stand-in.sh",
          Stream.of(
                  Stream.of("java", NATIVE),
                  Builtins.names().stream().map(name -> "builtin:" + name),
                  programs.stream())
              .flatMap(names -> names)
              .distinct()
              .map(standIns.rankBin()::resolve));
      install("rm.sh", Stream.of(standIns.command("rm")));
      install("ranks.sh", Stream.of(standIns.command("ranks.sh")));
      standIns.protect(List.of());
      return standIns;
    } catch (IOException e) {
      throw FileErrors.cannotWrite(Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }

  private static void install(String script, Stream<Path> commands) throws IOException {
    try (InputStream resource = requireNonNull(StandIns.class.getResourceAsStream(script))) {
      byte[] text = resource.readAllBytes();
      for (Path command : commands.toList()) {
        Files.setPosixFilePermissions(
            Files.write(command, text), PosixFilePermissions.fromString("rwx------"));
      }
    }
  }

  public Path command(String name) {
    return bin().resolve(name);
  }

  /** The directory of the MPI programs' stand-ins, which is only on the {@code PATH} of ranks. */
  public Path rankBin() {
    return root.resolve("rank-bin");
  }

  /** Where a rank's program prints to, for its stand-in to pass on. */
  public Path outputOf(Call call, boolean error) {
    return file(call.pid(), error ? ".err" : ".out");
  }

  /** Lets a stand-in run a command in its own place. With no words it just returns. */
  public void replace(Call call, List<String> command) {
    reply(call, command.isEmpty() ? "0\n" : "exec\n" + ended(command));
  }

  /** Lets {@code mpiexec}'s stand-in start processes, each described as {@code ranks.sh} says. */
  public void startRanks(Call call, List<List<String>> ranks) {
    try {
      for (int rank = 0; rank < ranks.size(); rank++) {
        Files.write(file(call.pid(), ".rank." + rank), ByteText.bytes(ended(ranks.get(rank))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    replace(
        call,
        List.of(
            command("ranks.sh").toString(),
            file(call.pid(), ".rank").toString(),
            Integer.toString(ranks.size())));
  }

  private static String ended(List<?> words) {
    return words.stream().map(word -> word + "\0").collect(Collectors.joining());
  }

  /** Names all the files that {@code rm} must not delete. */
  public void protect(List<Path> files) {
    try {
      Files.writeString(root.resolve("common"), ended(files));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The table through which the script's processes read the virtual time. */
  ClockTable clockTable() {
    return clockTable;
  }

  Path bin() {
    return root.resolve("bin");
  }

  /** A login shell's profile sets the PATH anew. Bash reads this file after it. */
  Path restorePath(String first) throws IOException {
    return Files.writeString(
        root.resolve("restore-path"),
        "PATH='" + first.replace("'", "'\\''") + "':$PATH; unset BASH_ENV\n");
  }

  /** An empty file that stands for the site's set-up scripts. */
  public Path emptyFile() {
    return root.resolve("empty");
  }

  /** A place for other files that should go when the job does. */
  public Path scratch() {
    return root.resolve("scratch");
  }

  public boolean hasCalls() {
    return !readyPids().isEmpty();
  }

  /** The calls made since the last time, in the order of their text. */
  public List<Call> takeCalls() {
    try {
      List<Call> taken = new ArrayList<>();
      for (long pid : readyPids()) {
        taken.add(Call.parse(pid, ByteText.of(Files.readAllBytes(file(pid, ".request")))));
        Files.delete(file(pid, READY));
        Files.delete(file(pid, ".request"));
      }
      return taken.stream().filter(Call::isAlive).sorted(Call.BY_TEXT).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Long> readyPids() {
    String[] names = calls.toFile().list((_, name) -> name.endsWith(READY));
    return names == null
        ? List.of()
        : Arrays.stream(names).map(name -> Long.valueOf(name.replace(READY, ""))).toList();
  }

  /** Lets a stand-in return, after it prints a message on its standard error. */
  public void answer(Call call, int status, String message) {
    reply(call, status + "\n" + (message.isEmpty() ? "" : message + "\n"));
  }

  private void reply(Call call, String text) {
    Path wake = file(call.pid(), ".wake");
    // Opened for reading too, which never blocks, even if the stand-in has just been killed.
    try (RandomAccessFile pipe = new RandomAccessFile(wake.toFile(), "rw")) {
      Files.write(file(call.pid(), ".reply"), ByteText.bytes(text));
      Files.delete(wake);
      pipe.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(long pid, String suffix) {
    return calls.resolve(pid + suffix);
  }

  public void close() {
    Scratch.remove(root);
    clockTable.close();
  }
}
