package org.fujizuka.jobs;

import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Llio;
import org.fujizuka.config.StorageCosts;

/** Judges the {@code --llio} parameters. */
final class LlioOptions {
  static final String LOST_FILES = "uncompleted-fileinfo-path";
  static final String PARAMETERS =
      "localtmp-size sharedtmp-size cn-cache-size cn-read-cache auto-readahead cn-cached-write-size"
          + " sio-read-cache async-close stripe-count stripe-size perf "
          + LOST_FILES;

  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}) ?(?:([KMGT])i)?", Pattern.CASE_INSENSITIVE);
  private static final long MEBIBYTE = 1 << 20;
  private static final long LEAST_STRIPE_BYTES = 64 << 10;
  private static final long MOST_STRIPE_BYTES = 4L << 30;
  private static final long MOST_NODE_CACHE_BYTES = 32L << 30;
  private static final int MOST_STRIPES = 10_000;
  private static final int MOST_OPEN_FILES = 1 << 20;

  private final PjsubOptions options;
  private final Llio defaults;
  private final StorageCosts.Limits limits;
  private final Findings findings;

  LlioOptions(PjsubOptions options, StorageCosts storage, Findings findings) {
    this.options = options;
    this.findings = findings;
    defaults = storage.defaults();
    limits = storage.limits();
  }

  Llio read(int nodes) {
    long local = size("localtmp-size", defaults.localBytes(), 0, limits.temporaryBytes());
    long shared = size("sharedtmp-size", defaults.sharedBytes(), 0, limits.temporaryBytes());
    checkSum(local + shared);
    boolean readCache = isOn("cn-read-cache", defaults.nodeReadCache());
    boolean readAhead = isOn("auto-readahead", defaults.readAhead());
    options
        .get("auto-readahead")
        .filter(_ -> readAhead && !readCache)
        .ifPresent(
            setting ->
                findings.warn(
                    setting.line(), "'" + setting + "' has no effect with cn-read-cache=off."));
    options
        .get(LOST_FILES)
        .filter(setting -> setting.value().isEmpty())
        .ifPresent(
            setting -> {
              throw setting.invalid("Name a file.");
            });
    return new Llio(
        local,
        shared,
        Math.max(limits.leastCacheBytes(), limits.nodeSsdBytes() - local - shared),
        size("cn-cache-size", defaults.nodeCacheBytes(), 0, MOST_NODE_CACHE_BYTES),
        size("cn-cached-write-size", defaults.cachedWriteBytes(), 0, MOST_NODE_CACHE_BYTES),
        readCache,
        readAhead && readCache,
        isOn("sio-read-cache", defaults.sioReadCache()),
        isOn("async-close", defaults.asyncClose()),
        options
            .get("stripe-count")
            .map(setting -> setting.count(MOST_STRIPES, "Give fewer."))
            .orElse(defaults.stripeCount()),
        size("stripe-size", defaults.stripeBytes(), LEAST_STRIPE_BYTES, MOST_STRIPE_BYTES),
        perf(nodes),
        options.get("proc-openfd").map(LlioOptions::openFiles).orElse(defaults.openFiles()));
  }

  private void checkSum(long bytes) {
    long documented = limits.nodeSsdBytes() - limits.leastCacheBytes();
    if (bytes <= documented) {
      return;
    }
    Setting last =
        Stream.of("localtmp-size", "sharedtmp-size")
            .flatMap(name -> options.get(name).stream())
            .max(Comparator.comparingInt(Setting::line))
            .orElseThrow();
    String remedy =
        "Keep their sum to "
            + documented / MEBIBYTE
            + "Mi; what they leave is the second-layer cache.";
    if (bytes > limits.temporaryBytes()) {
      throw new BadInput(
          last.line(),
          "[ERR.] PJM 0057 pjsub localtmp-size+sharedtmp-size="
              + bytes / MEBIBYTE
              + "Mi is greater than the upper limit ("
              + limits.temporaryBytes() / MEBIBYTE
              + "Mi). "
              + remedy);
    }
    findings.warn(
        last.line(),
        "localtmp-size and sharedtmp-size add up to more than the documented limit, though Fugaku"
            + " accepts it. "
            + remedy);
  }

  private boolean perf(int nodes) {
    Setting setting = options.get("perf").orElse(null);
    if (setting != null && !setting.value().isEmpty()) {
      throw setting.invalid("Write perf with no value.");
    }
    if (setting != null && nodes > limits.perfNodes()) {
      throw setting.disabled(
          "The site forbids it above " + limits.perfNodes() + " nodes. Profile a smaller job.");
    }
    return setting != null;
  }

  private long size(String name, long standard, long least, long most) {
    Setting setting = options.get(name).orElse(null);
    if (setting == null) {
      return standard;
    }
    Matcher parts = SIZE.matcher(setting.value());
    if (!parts.matches()) {
      throw setting.invalid("Write a whole number with Ki, Mi or Gi after it, such as 10Gi.");
    }
    int power =
        parts.group(2) == null ? 0 : 1 + "KMGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
    double bytes = Math.scalb(Double.parseDouble(parts.group(1)), 10 * power);
    if (bytes < least) {
      throw setting.below(least, "Give at least " + (least >> 10) + "Ki.");
    } else if (bytes > most) {
      throw setting.above(most, "Give at most " + most / MEBIBYTE + "Mi.");
    }
    return (long) bytes;
  }

  private boolean isOn(String name, boolean standard) {
    return options
        .get(name)
        .map(
            setting ->
                switch (setting.value().toLowerCase(Locale.ROOT)) {
                  case "on" -> true;
                  case "off" -> false;
                  default -> throw setting.invalid("Write on or off.");
                })
        .orElse(standard);
  }

  /** A soft limit, which a hard one may follow after a slash. */
  private static int openFiles(Setting setting) {
    String soft = setting.value().split("/", 2)[0];
    return soft.equalsIgnoreCase("unlimited")
        ? MOST_OPEN_FILES
        : new Setting(setting.option(), setting.name(), soft, setting.line())
            .count(MOST_OPEN_FILES, "Give fewer.");
  }
}
