package org.fujizuka.jobs.pjsub;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.input.BadInput;

/**
 * What one word of a PJM command names: {@code 7}, {@code 1-100}, {@code 100_1-10} or {@code
 * 101[1-10]}.
 *
 * @param model that of the sub-jobs that it names, or {@code NM} if it names whole jobs
 * @param job the ID of the sub-jobs' job
 */
public record JobIdRange(String word, SubJobs.Model model, long job, long first, long last) {
  private static final Pattern FORM =
      Pattern.compile("(?:(\\d{1,10})([_\\[]))?(\\d{1,10})(?:-(\\d{1,10}))?(]?)");

  /** {@code message} has the number and the command for a word that is no ID. */
  public static JobIdRange parse(String word, String message) {
    Matcher parts = FORM.matcher(word);
    if (parts.matches() && "[".equals(parts.group(2)) != parts.group(5).isEmpty()) {
      long first = Long.parseLong(parts.group(3));
      long last = Long.parseLong(Objects.requireNonNullElse(parts.group(4), parts.group(3)));
      SubJobs.Model model =
          switch (parts.group(2)) {
            case null -> SubJobs.Model.NM;
            case "[" -> SubJobs.Model.BU;
            default -> SubJobs.Model.ST;
          };
      if (first <= last) {
        long job = Long.parseLong(Objects.requireNonNullElse(parts.group(1), "0"));
        return new JobIdRange(word, model, job, first, last);
      }
    }
    throw new BadInput(
        "[ERR.] PJM "
            + message
            + " Invalid jobid: "
            + word
            + ". Write such as 7, 1-100, 100_1-10 or 101[1-10].");
  }

  public boolean namesWhole(int number) {
    return model == SubJobs.Model.NM && first <= number && number <= last;
  }

  /** Whether it names a sub-job by its own ID. */
  public boolean namesPart(JobId id) {
    return model != SubJobs.Model.NM
        && model == id.model()
        && job == id.number()
        && first <= id.index()
        && id.index() <= last;
  }

  public boolean names(JobId id) {
    return namesWhole(id.number()) || namesPart(id);
  }

  public boolean isRange() {
    return word.contains("-");
  }
}
