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
    int id,
    String name,
    Path directory,
    Path out,
    Path err,
    Optional<Path> stats,
    Optional<Path> lostFiles) {
  private static final Pattern NUMBERED =
      Pattern.compile("output\\.(\\d{1,8})|.*\\.(\\d{1,8})\\.(?:out|err|stats|llio_perf)");

  /** Takes the next ID that no file in the directory has, and creates the empty output files. */
  public static JobFiles create(PjsubOptions options, Path script, Path directory) {
    String name =
        options.get("-N").map(JobFiles::checkedName).orElse(String.valueOf(script.getFileName()));
    int id = claimId(directory);
    Path out = path(options, "-o", "%n.%j.out", directory, name, id);
    Path err =
        options.get("-j").isPresent() ? out : path(options, "-e", "%n.%j.err", directory, name, id);
    Optional<Path> stats =
        options
            .get("-s")
            .or(() -> options.get("-S"))
            .map(_ -> path(options, "--spath", "%n.%j.stats", directory, name, id));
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

  private static String checkedName(Setting setting) {
    if (setting.value().contains("/")) {
      throw setting.invalid("A job's name is part of its files' names, so it has no '/'.");
    }
    return setting.value();
  }

  /** Making {@code output.ID} is atomic, so two jobs that start together get different IDs. */
  private static int claimId(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      int last =
          entries
              .map(entry -> NUMBERED.matcher(String.valueOf(entry.getFileName())))
              .filter(Matcher::matches)
              .mapToInt(match -> Integer.parseInt(match.group(match.group(1) != null ? 1 : 2)))
              .max()
              .orElse(0);
      int id = last + 1;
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
      PjsubOptions options, String option, String standard, Path directory, String name, int id) {
    String pattern = options.get(option).map(Setting::value).orElse(standard);
    return directory.resolve(expand(pattern, name, id));
  }

  private static String expand(String pattern, String name, int id) {
    return pattern.replaceAll("%[jJ]", Integer.toString(id)).replace("%n", name);
  }

  /** Removes {@code output.ID} if no rank wrote there. */
  public void release() {
    var _ = directory.resolve("output." + id).toFile().delete();
  }
}
