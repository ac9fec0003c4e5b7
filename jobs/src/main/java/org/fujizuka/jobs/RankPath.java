package org.fujizuka.jobs;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The file of each rank for one output pattern.
 *
 * @param ranks those that it starts; later ones are spawned
 * @param call which of the job's {@code mpiexec} calls this is, from 1
 */
public record RankPath(Path directory, String pattern, JobFiles job, int call, int ranks) {
  private static final Pattern FIELD = Pattern.compile("%(?:/([1-9]\\d{0,8}))?([jJnmrR])");

  public Path of(int rank) {
    String path =
        FIELD
            .matcher(pattern)
            .replaceAll(
                field -> Matcher.quoteReplacement(value(field.group(1), field.group(2), rank)));
    return directory
        .resolve(
            path
                + "."
                + call
                + "."
                + (rank < ranks ? Integer.toString(rank) : (rank - ranks) + "@spawned"))
        .normalize();
  }

  private String value(@Nullable String multiple, String letter, int rank) {
    if (letter.equals("n")) {
      return job.name();
    } else if (letter.equals("J")) {
      return job.id().toString();
    }
    int number =
        switch (letter) {
          case "j" -> job.id().number();
          case "m" -> call;
          default -> rank;
        };
    return Integer.toString(
        multiple == null ? number : number - number % Integer.parseInt(multiple));
  }
}
