package org.fujizuka.jobs.mpiexec;

import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.jobs.files.JobFiles;

/**
 * The file of each rank for one output pattern.
 *
 * @param call which of the job's {@code mpiexec} calls this is, from 1
 */
public record RankPath(Path directory, String pattern, JobFiles job, int call) {
  /** A field of the rank or the spawn, with its width and its multiple; or any other field. */
  private static final Pattern FIELD =
      Pattern.compile("%(?:0(\\d{1,2}))?(?:/(0*[1-9]\\d{0,8}))?([rRSm])|%\\p{Alpha}");

  /**
   * Returns a process's file. Processes are numbered consecutively across spawns, and {@code
   * spawns} holds the number of the first process of each spawn.
   */
  public Path of(int process, NavigableSet<Integer> spawns) {
    int spawn = spawns.headSet(process, true).size();
    int rank = process - Objects.requireNonNullElse(spawns.floor(process), 0);
    String path =
        FIELD
            .matcher(pattern)
            .replaceAll(field -> Matcher.quoteReplacement(value(field, rank, spawn)));
    return directory
        .resolve(path + "." + call + "." + rank + (spawn > 0 ? "@" + spawn : ""))
        .normalize();
  }

  private String value(MatchResult field, int rank, int spawn) {
    return switch (Objects.requireNonNullElse(field.group(3), "")) {
      case "m" -> number(field, call);
      case "R" -> number(field, rank);
      case "S" -> number(field, spawn);
      case "r" -> number(field, rank) + (spawn > 0 ? "@" + number(field, spawn) : "");
      default -> job.fields().expand(field.group());
    };
  }

  private static String number(MatchResult field, int value) {
    int width = Integer.parseInt(Objects.requireNonNullElse(field.group(1), "0"));
    int multiple = Integer.parseInt(Objects.requireNonNullElse(field.group(2), "1"));
    String digits = Integer.toString(value - value % multiple);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
