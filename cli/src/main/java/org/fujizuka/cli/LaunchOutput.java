package org.fujizuka.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.IntFunction;
import org.fujizuka.cli.shell.Call;
import org.fujizuka.jobs.MpiexecLine;
import org.fujizuka.jobs.RankPath;

/**
 * Where the ranks of one {@code mpiexec} print to. In an interactive job that is its own output,
 * unless an option names files. That is gathered and shown by rank, so that each run shows the
 * same.
 */
final class LaunchOutput {
  final RankFiles files;
  private final JobPlace place;
  private final Call call;
  private final MpiexecLine line;
  private final NavigableSet<Integer> spawns = new ConcurrentSkipListSet<>();

  /** It is the job's {@code number}th. */
  LaunchOutput(JobPlace place, Call call, MpiexecLine line, int number, int ranks) {
    this.place = place;
    this.call = call;
    this.line = line;
    files =
        new RankFiles(
            paths(false, number),
            paths(true, number),
            line.makesEmptyFiles() ? ranks : 0,
            spawns::add);
  }

  private boolean shows(boolean error) {
    return place.run().job().isInteractive() && line.isDefault(error);
  }

  private IntFunction<Path> paths(boolean error, int number) {
    RankPath path =
        shows(error)
            ? new RankPath(
                place.standIns().scratch(),
                error ? "shown-err" : "shown-out",
                place.files(),
                number)
            : new RankPath(
                call.directory(),
                place.paths().toHost(call.directory(), error ? line.stderr() : line.stdout()),
                place.files(),
                number);
    return process -> path.of(process, spawns);
  }

  /** Once the ranks have ended, and their files have been flushed. */
  void show() {
    try {
      for (boolean error : List.of(false, true)) {
        if (shows(error)) {
          show(files.written(error), error);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void show(List<Path> gathered, boolean error) throws IOException {
    if (!call.isAlive()) {
      PrintStream terminal = error ? System.err : System.out;
      move(gathered, terminal);
      terminal.flush();
      return;
    }
    try (OutputStream out =
        Files.newOutputStream(
            place.standIns().outputOf(call, error),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND)) {
      move(gathered, out);
    }
  }

  private static void move(List<Path> gathered, OutputStream out) throws IOException {
    for (Path file : gathered) {
      Files.copy(file, out);
      Files.delete(file);
    }
  }
}
