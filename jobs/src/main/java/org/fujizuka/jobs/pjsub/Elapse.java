package org.fujizuka.jobs.pjsub;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.site.Site.ElapseRule;
import org.fujizuka.config.site.Site.Group;

/**
 * A job's {@code -L elapse=}: one limit, or a range.
 *
 * @param scheduledSeconds the time by which the job is scheduled and charged; after it, a waiting
 *     job may evict this one
 * @param limitSeconds the time at which the job is ended in any case
 */
public record Elapse(long scheduledSeconds, long limitSeconds, boolean isRange) {
  private static final Pattern COLONS = Pattern.compile("(?:(?:(\\d+):)?(\\d+):)?(\\d+)");
  private static final Pattern LETTERS =
      Pattern.compile("(?=.)(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?", Pattern.CASE_INSENSITIVE);
  private static final String UNLIMITED = "unlimited";

  public static Elapse of(PjsubOptions options, Group group, ElapseRule rule) {
    OptionValue setting = options.get("elapse").orElse(null);
    if (setting == null) {
      long seconds = Math.min(rule.defaultSeconds(), group.maxElapseSeconds());
      return new Elapse(seconds, seconds, false);
    }
    String[] ends = setting.value().split("-", 2);
    long least = within(setting, ends[0], rule.leastSeconds(), group.maxElapseSeconds(), group);
    if (ends.length == 1) {
      return new Elapse(least, least, false);
    }
    long most =
        ends[1].isEmpty()
            ? Math.max(least, group.maxRangeSeconds())
            : within(
                setting,
                ends[1],
                Math.max(least, rule.leastSeconds() + 1),
                group.maxRangeSeconds(),
                group);
    return new Elapse(least, most, true);
  }

  private static long within(OptionValue setting, String text, long least, long most, Group group) {
    boolean unlimited = text.equalsIgnoreCase(UNLIMITED);
    if (unlimited && most == Site.MAX_ELAPSE_SECONDS) {
      return most;
    }
    long seconds = unlimited ? Long.MAX_VALUE : seconds(setting, text);
    OptionValue shown = setting.with(unlimited ? UNLIMITED : Long.toString(seconds));
    if (seconds < least) {
      throw shown.below(
          least, "Give at least " + clock(least, 1) + "; a plain number counts seconds.");
    } else if (seconds > most) {
      throw shown.above(most, "Group " + group.name() + " allows " + most / 3600 + " hours.");
    }
    return seconds;
  }

  private static long seconds(OptionValue setting, String text) {
    Matcher parts = (text.matches("[\\d:]*") ? COLONS : LETTERS).matcher(text);
    if (!parts.matches()) {
      throw setting.invalid("Write [[H:]M:]S or such as 1h30m, or two of those as MIN-MAX.");
    }
    BigInteger sum = BigInteger.ZERO;
    for (int part = 1; part <= parts.groupCount(); part++) {
      sum =
          sum.multiply(BigInteger.valueOf(60))
              .add(new BigInteger(Objects.requireNonNullElse(parts.group(part), "0")));
    }
    return sum.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  /** Formats a time as H:MM:SS, with at least {@code hourDigits} digits for the hours. */
  public static String clock(long seconds, int hourDigits) {
    return String.format(
        Locale.ROOT,
        "%0" + hourDigits + "d:%02d:%02d",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60);
  }

  /** Formats the limit or the range as PJM shows it. */
  public String text(int hourDigits) {
    return (isRange ? clock(scheduledSeconds, hourDigits) + "-" : "")
        + clock(limitSeconds, hourDigits);
  }
}
