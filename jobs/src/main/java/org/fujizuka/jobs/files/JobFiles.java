package org.fujizuka.jobs.files;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.LlioOptions;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.pjsub.PjsubRules;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.script.JobScript;

/**
 * A job's ID, its name and its own files.
 *
 * @param shell the shell that runs the job's script
 * @param err the same as {@code out} under {@code -j}. An interactive job makes neither
 * @param stats present under {@code -s} or {@code -S}
 * @param lostFiles where to list what was not written back, if not in {@code err}
 * @param fields what the {@code %} fields in its files' names stand for
 */
public record JobFiles(
    JobId id,
    String name,
    String shell,
    Path directory,
    Path out,
    Path err,
    Optional<Path> stats,
    Optional<Path> lostFiles,
    Path llioPerf,
    PathFields fields) {
  private static final Pattern NUMBERED =
      Pattern.compile(
          "output\\.(\\d{1,8})(?:[_\\[].*)?|.*\\.(\\d{1,8})(?:_\\d+|\\[\\d+])?\\.(?:out|err|stats|llio_perf)");

  public static String nameOf(PjsubOptions options, JobScript script) {
    return Optional.ofNullable(SubJobs.of(options).parameters().get("jnam"))
        .or(() -> options.valueOf("-N"))
        .orElse(script.name());
  }

  /** How the default names of a job's files begin. */
  private static String stem(String name) {
    String stem = name.matches("(?s)\\d.*") ? "J" + name : name;
    int kept = Math.min(PjsubRules.MOST_NAME_BYTES, stem.codePointCount(0, stem.length()));
    return stem.substring(0, stem.offsetByCodePoints(0, kept));
  }

  /** Names the files, and makes none. Throws {@link BadInput} if one would be the script. */
  public static JobFiles of(PjsubOptions options, JobScript script, Path directory, JobId id) {
    String name = nameOf(options, script);
    String stem = stem(name) + "." + id;
    PathFields plain = PathFields.of(id, name);
    String out = options.valueOf("-o").map(plain::expand).orElse(stem + ".out");
    String err =
        options.get("-j").isPresent()
            ? out
            : options.valueOf("-e").map(plain::expand).orElse(stem + ".err");
    PathFields fields = plain.with("o", out).with("e", err);
    JobFiles files =
        new JobFiles(
            id,
            name,
            script.shell().getFirst().equals("bash") ? "/bin/bash" : script.shell().getFirst(),
            directory,
            directory.resolve(out),
            directory.resolve(err),
            options
                .get("-s")
                .or(() -> options.get("-S"))
                .map(_ -> options.valueOf("--spath").map(plain::expand).orElse(stem + ".stats"))
                .map(directory::resolve),
            options.valueOf(LlioOptions.LOST_FILES).map(fields::expand).map(directory::resolve),
            directory.resolve(
                options
                    .valueOf(LlioOptions.PERF_PATH)
                    .filter(_ -> options.get("perf").isPresent())
                    .map(fields::expand)
                    .orElse(stem + ".llio_perf")),
            fields);
    if (Stream.of(
            Optional.of(files.out),
            Optional.of(files.err),
            files.stats,
            files.lostFiles,
            Optional.of(files.llioPerf))
        .flatMap(Optional::stream)
        .anyMatch(file -> isSame(file, script.path()))) {
      throw new BadInput(
          "the job's output would replace its script. Give -o, -e, --spath, perf-path or"
              + " uncompleted-fileinfo-path another file.");
    }
    return files;
  }

  /** Creates the empty output files. */
  public static JobFiles create(PjsubOptions options, JobScript script, Path directory, JobId id) {
    JobFiles files = of(options, script, directory, id);
    for (Path file : options.isInteractive() ? List.<Path>of() : List.of(files.out, files.err)) {
      try {
        Files.createDirectories(file.getParent());
        Files.write(file, new byte[0]);
      } catch (IOException e) {
        files.release();
        throw FileErrors.cannotWrite(file, e);
      }
    }
    return files;
  }

  public static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return false;
    }
  }

  /**
   * Claims the next ID above {@code least} that no file in the directory has. Making {@code
   * output.ID} is atomic, so two jobs that start together get different ones.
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
      throw FileErrors.cannotWrite(directory, e);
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

  /** Removes those of its output files that have its ID in their names, and so are no other's. */
  public void removeNumbered() {
    String mark = "." + id + ".";
    Stream.of(
            Optional.of(out),
            Optional.of(err),
            stats,
            Optional.of(llioPerf),
            Optional.of(directory.resolve(ByteText.path(name + mark + "sampled.txt"))))
        .flatMap(Optional::stream)
        .filter(file -> String.valueOf(file.getFileName()).contains(mark))
        .forEach(Scratch::delete);
    Scratch.delete(directory.resolve("output." + id));
  }

  /** Removes {@code output.ID} if no rank wrote there. */
  public void release() {
    release(directory, id.number());
  }

  public static void release(Path directory, int id) {
    var _ = directory.resolve("output." + id).toFile().delete();
  }
}
