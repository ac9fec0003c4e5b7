package org.fujizuka.jobs;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.BadInput;

/**
 * A job's ID, its name and its own files.
 *
 * @param err the same as {@code out} under {@code -j}
 * @param stats present under {@code -s} or {@code -S}
 * @param lostFiles where to list what was not written back, if not in {@code err}
 */
public record JobFiles(
    JobId id,
    String name,
    Path directory,
    Path out,
    Path err,
    Optional<Path> stats,
    Optional<Path> lostFiles) {
  private static final Pattern NUMBERED =
      Pattern.compile(
          "output\\.(\\d{1,8})(?:[_\\[].*)?|.*\\.(\\d{1,8})(?:_\\d+|\\[\\d+])?\\.(?:out|err|stats|llio_perf)");

  public static String nameOf(PjsubOptions options, JobScript script) {
    return options.get("-N").map(Setting::value).orElse(script.name());
  }

  /** Creates the empty output files. */
  public static JobFiles create(PjsubOptions options, JobScript text, Path directory, JobId id) {
    String name = nameOf(options, text);
    Path script = text.path();
    Path out = path(options, "-o", "%n.%J.out", directory, name, id);
    Path err =
        options.get("-j").isPresent() ? out : path(options, "-e", "%n.%J.err", directory, name, id);
    Optional<Path> stats =
        options
            .get("-s")
            .or(() -> options.get("-S"))
            .map(_ -> path(options, "--spath", "%n.%J.stats", directory, name, id));
    Optional<Path> lostFiles =
        options
            .get(LlioOptions.LOST_FILES)
            .map(_ -> path(options, LlioOptions.LOST_FILES, "", directory, name, id));
    JobFiles files = new JobFiles(id, name, directory, out, err, stats, lostFiles);
    if (Stream.of(out, err, stats.orElse(out), lostFiles.orElse(out))
        .anyMatch(file -> isSame(file, script))) {
      files.release();
      throw new BadInput(
          "the job's output would replace its script. Give -o, -e, --spath or"
              + " uncompleted-fileinfo-path another file.");
    }
    for (Path file : List.of(out, err)) {
      try {
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[0]);
      } catch (IOException e) {
        files.release();
        throw FileFaults.cannotWrite(file, e);
      }
    }
    return files;
  }

  public Path llioPerf() {
    return directory.resolve(name + "." + id + ".llio_perf");
  }

  public static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return false;
    }
  }

  /**
   * The next ID above {@code least} that no file in the directory has. Making {@code output.ID} is
   * atomic, so two jobs that start together get different ones.
   */
  public static int claimId(Path directory, int least) {
    try (Stream<Path> entries = Files.list(directory)) {
      int last =
          entries
              .map(entry -> NUMBERED.matcher(String.valueOf(entry.getFileName())))
              .filter(Matcher::matches)
              .mapToInt(match -> Integer.parseInt(match.group(match.group(1) != null ? 1 : 2)))
              .max()
              .orElse(0);
      int id = Math.max(last, least) + 1;
      while (!claim(directory.resolve("output." + id))) {
        id++;
      }
      return id;
    } catch (IOException e) {
      throw FileFaults.cannotWrite(directory, e);
    }
  }

  private static boolean claim(Path directory) throws IOException {
    try {
      Files.createDirectory(directory);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  private static Path path(
      PjsubOptions options, String option, String standard, Path directory, String name, JobId id) {
    String pattern = options.get(option).map(Setting::value).orElse(standard);
    return directory.resolve(expand(pattern, name, id));
  }

  private static String expand(String pattern, String name, JobId id) {
    return pattern
        .replace("%j", Integer.toString(id.number()))
        .replace("%J", id.toString())
        .replace("%n", name);
  }

  /** Removes {@code output.ID} if no rank wrote there. */
  public void release() {
    release(directory, id.number());
  }

  public static void release(Path directory, int id) {
    var _ = directory.resolve("output." + id).toFile().delete();
  }
}
