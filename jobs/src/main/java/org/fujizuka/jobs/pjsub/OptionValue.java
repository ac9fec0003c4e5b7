package org.fujizuka.jobs.pjsub;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.fujizuka.config.input.BadInput;

/**
 * One option or parameter of a submission, such as {@code node=12}, with the line that gave it.
 *
 * @param option the {@code pjsub} option that carried it
 * @param line the script's line, or 0 on the command line
 */
public record OptionValue(String option, String name, String value, int line) {
  OptionValue with(String other) {
    return new OptionValue(option, name, other, line);
  }

  /** A refusal with the number and the words of one of pjsub's messages. */
  BadInput refusal(String number, String message) {
    return new BadInput(line, "[ERR.] PJM " + number + " pjsub " + message);
  }

  public BadInput invalid(String remedy) {
    return new BadInput(
        line,
        "[ERR.] PJM 0004 pjsub Invalid option argument: " + option + " " + this + ". " + remedy);
  }

  public BadInput invalidWith(String one, String other, String remedy) {
    return new BadInput(
        line,
        "[ERR.] PJM 0002 pjsub Invalid combination: '" + one + "' and '" + other + "'. " + remedy);
  }

  public BadInput below(long limit, String remedy) {
    return new BadInput(
        line,
        "[ERR.] PJM 0054 pjsub "
            + this
            + " is less than the lower limit ("
            + limit
            + "). "
            + remedy);
  }

  public BadInput above(long limit, String remedy) {
    return new BadInput(
        line,
        "[ERR.] PJM 0057 pjsub "
            + this
            + " is greater than the upper limit ("
            + limit
            + "). "
            + remedy);
  }

  public BadInput disabled(String remedy) {
    return new BadInput(line, "[ERR.] PJM 0059 pjsub " + this + " is disabled. " + remedy);
  }

  public Path path(Path directory) {
    try {
      return directory.resolve(value);
    } catch (InvalidPathException unfit) {
      throw invalid("Give a file's name.");
    }
  }

  /** The value as a number from 1 to {@code most}. */
  public int count(long most, String remedy) {
    if (!value.matches("\\d{1,18}")) {
      throw invalid("Give a whole number.");
    }
    long count = Long.parseLong(value);
    if (count < 1) {
      throw below(1, "Give at least 1.");
    } else if (count > most) {
      throw above(most, remedy);
    }
    return (int) count;
  }

  @Override
  public String toString() {
    return name.equals(option) ? value : value.isEmpty() ? name : name + "=" + value;
  }
}
