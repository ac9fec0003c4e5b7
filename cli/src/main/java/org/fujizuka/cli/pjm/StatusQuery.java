package org.fujizuka.cli.pjm;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fujizuka.cli.pjm.StatusItem.Line;
import org.fujizuka.config.input.BadInput;

/** Reads the arguments with which {@code pjstat} picks and orders its lines. */
final class StatusQuery {
  private static final Pattern RANGE = Pattern.compile("([\\d:]*)-([\\d:]*)");
  private static final Pattern NUMBER = Pattern.compile("\\d+(:\\d\\d:\\d\\d)?");
  private static final Pattern CHARACTER = Pattern.compile("\\\\?(.)");
  private static final Pattern PERIOD =
      Pattern.compile("day=(\\d{1,3})|start=(\\d+),(?:end=(\\d+)|period=(\\d{1,3}))");

  private StatusQuery() {}

  private static BadInput invalid(String option, String argument, String remedy) {
    return new BadInput(
        "[ERR.] PJM 0204 pjstat Invalid option argument: "
            + option
            + " "
            + argument
            + ". "
            + remedy);
  }

  /** Unknown items are left out, and of one that is repeated the last counts. */
  static List<StatusItem> chosen(String list) {
    return List.of(list.split(",", -1)).reversed().stream()
        .flatMap(name -> StatusItem.named(name).stream())
        .distinct()
        .toList()
        .reversed();
  }

  static Predicate<Line> filter(String text) {
    Map<String, String> wanted = new HashMap<>();
    for (String condition : text.split("(?<!\\\\),", -1)) {
      String[] sides = condition.split("=", 2);
      if (sides.length < 2) {
        throw invalid("--filter", text, "Write ITEM=VALUE, such as st=RUN+QUE.");
      }
      wanted.put(sides[0], sides[1]);
    }
    return line ->
        wanted.entrySet().stream()
            .allMatch(
                each ->
                    StatusItem.named(each.getKey())
                        .map(item -> item.of(line))
                        .filter(value -> matchesAny(each.getValue(), value))
                        .isPresent());
  }

  private static boolean matchesAny(String choices, String value) {
    return Arrays.stream(choices.split("(?<!\\\\)\\+", -1))
        .anyMatch(choice -> value.matches(wildcards(choice)) || isWithin(choice, value));
  }

  private static String wildcards(String choice) {
    return CHARACTER
        .matcher(choice.replaceAll("(?<!\\\\)\\*+", "*"))
        .results()
        .map(
            each ->
                switch (each.group()) {
                  case "*" -> ".*";
                  case "." -> ".";
                  default -> Pattern.quote(each.group(1));
                })
        .collect(Collectors.joining());
  }

  /** A plain number is a range of one, so that it finds a job's parts and a shape's count. */
  private static boolean isWithin(String choice, String value) {
    Matcher ends = RANGE.matcher(choice.contains("-") ? choice : choice + "-" + choice);
    Optional<BigInteger> own = number(value);
    return ends.matches()
        && own.isPresent()
        && !ends.group().equals("-")
        && number(ends.group(1)).map(low -> low.compareTo(own.get()) <= 0).orElse(true)
        && number(ends.group(2)).map(high -> high.compareTo(own.get()) >= 0).orElse(true);
  }

  /** The count or the time that a value begins with. */
  private static Optional<BigInteger> number(String text) {
    Matcher start = NUMBER.matcher(text);
    return start.lookingAt()
        ? Arrays.stream(start.group().split(":"))
            .map(BigInteger::new)
            .reduce((sum, part) -> sum.multiply(BigInteger.valueOf(60)).add(part))
        : Optional.empty();
  }

  static Comparator<Line> order(String text) {
    Comparator<Line> order = (_, _) -> 0;
    for (String key : text.split(",", -1)) {
      if (!key.matches("\\w+:[AD]")) {
        throw invalid("--sort", text, "Write ITEM:A or ITEM:D.");
      }
      Optional<StatusItem> item = StatusItem.named(key.split(":", 2)[0]);
      if (item.isPresent()) {
        Comparator<Line> rising =
            Comparator.comparing(
                item.get()::of,
                Comparator.comparing((String value) -> number(value).orElse(BigInteger.ZERO))
                    .thenComparing(Comparator.naturalOrder()));
        order = order.thenComparing(key.endsWith("A") ? rising : rising.reversed());
      }
    }
    return order;
  }

  /** The times of ending that an argument of {@code -H} asks for. */
  static Predicate<Instant> period(String text) {
    Matcher parts = PERIOD.matcher(text);
    try {
      if (parts.matches()) {
        Instant from =
            parts.group(1) != null
                ? Instant.now().minus(days(parts.group(1)))
                : date(parts.group(2), "0000");
        Instant to =
            parts.group(3) != null
                ? date(parts.group(3), "2359").plusSeconds(60)
                : parts.group(4) != null ? from.plus(days(parts.group(4))) : Instant.MAX;
        return time -> !time.isBefore(from) && time.isBefore(to);
      }
    } catch (DateTimeParseException unfit) {
      throw invalid("-H", text, "Write a date as YYYYMMDD or YYYYMMDDhhmm.");
    }
    throw invalid("-H", text, "Write day=N, start=DATE,end=DATE or start=DATE,period=N.");
  }

  private static Duration days(String count) {
    return Duration.ofDays(Integer.parseInt(count));
  }

  private static Instant date(String text, String time) {
    return LocalDateTime.parse(
            text.length() == 8 ? text + time : text, DateTimeFormatter.ofPattern("uuuuMMddHHmm"))
        .atZone(ZoneId.systemDefault())
        .toInstant();
  }
}
