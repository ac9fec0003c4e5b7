package org.fujizuka.cli.shell;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.BadInput;

/** Reads the arguments of {@code sleep}, which passes virtual time. */
public final class Sleep {
  private static final Pattern INTERVAL =
      Pattern.compile("((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)([smhd]?)");

  private Sleep() {}

  public static double seconds(List<String> arguments) {
    if (arguments.isEmpty()) {
      throw new BadInput("no time is given. Give a number of seconds.");
    }
    return arguments.stream().mapToDouble(Sleep::interval).sum();
  }

  private static double interval(String argument) {
    Matcher parts = INTERVAL.matcher(argument);
    if (argument.matches("(?i)inf(inity)?")) {
      return Double.POSITIVE_INFINITY;
    } else if (!parts.matches()) {
      throw new BadInput(
          "'" + argument + "' is no time. Give a number, with s, m, h or d after it if you like.");
    }
    TimeUnit unit =
        switch (parts.group(2)) {
          case "m" -> TimeUnit.MINUTES;
          case "h" -> TimeUnit.HOURS;
          case "d" -> TimeUnit.DAYS;
          default -> TimeUnit.SECONDS;
        };
    return Double.parseDouble(parts.group(1)) * unit.toSeconds(1);
  }
}
