package org.fujizuka.cli.shell;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.jobs.FileFaults;

/**
 * A private directory with the stand-in commands and their calls. A call is a few files named after
 * its process: a request, a mark that the request is whole, a reply, and a pipe that wakes it.
 */
public final class StandIns {

  public static final String DIR_TRANSFER = "dir_transfer";
  static final List<String> TRANSFERS = List.of("llio_transfer", DIR_TRANSFER);
  static final List<String> LAUNCHERS = List.of("mpiexec", "mpirun");

  private static final String READY = ".ready";

  private final Path root;
  private final Path calls;

  private StandIns(Path root) {
    this.root = root;
    calls = root.resolve("calls");
  }

  public static StandIns create() {
    try {
      StandIns standIns = new StandIns(Files.createTempDirectory("fujizuka-").toAbsolutePath());
      Files.createDirectory(standIns.calls);
      Files.createDirectory(standIns.bin());
      Files.createDirectory(standIns.scratch());
      Files.writeString(standIns.root.resolve("emulator"), ProcessHandle.current().pid() + "\n");
      standIns.install("stand-in.sh", LAUNCHERS);
      standIns.install("stand-in.sh", TRANSFERS);
      standIns.install("stand-in.sh", List.of("sleep"));
      standIns.install("rm.sh", List.of("rm"));
      standIns.protect(List.of());
      return standIns;
    } catch (IOException e) {
      throw FileFaults.cannotWrite(Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }

  private void install(String script, List<String> commands) throws IOException {
    for (String command : commands) {
      try (InputStream resource = requireNonNull(StandIns.class.getResourceAsStream(script))) {
        Files.copy(resource, bin().resolve(command));
      }
      Files.setPosixFilePermissions(
          bin().resolve(command), PosixFilePermissions.fromString("rwx------"));
    }
  }

  /** Names all the files that {@code rm} must not delete. */
  public void protect(List<Path> files) {
    try {
      Files.writeString(
          root.resolve("common"),
          files.stream().map(file -> file + "\0").collect(Collectors.joining()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path bin() {
    return root.resolve("bin");
  }

  /** A login shell's profile sets the PATH anew. Bash reads this file after it. */
  Path restorePath() throws IOException {
    return Files.writeString(
        root.resolve("restore-path"), "PATH=${BASH_ENV%/*}/bin:$PATH; unset BASH_ENV\n");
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
        taken.add(
            Call.parse(
                pid,
                new String(Files.readAllBytes(file(pid, ".request")), StandardCharsets.UTF_8)));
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
    Path wake = file(call.pid(), ".wake");
    // Opened for reading too, which never blocks, even if the stand-in has just been killed.
    try (RandomAccessFile pipe = new RandomAccessFile(wake.toFile(), "rw")) {
      Files.writeString(
          file(call.pid(), ".reply"), status + "\n" + (message.isEmpty() ? "" : message + "\n"));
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
    try (Stream<Path> files = Files.walk(root)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException | UncheckedIOException e) {
      System.err.println("fujizuka: " + root + " could not be removed: " + e.getMessage());
    }
  }
}
