package org.fujizuka.jobs.pjsub;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.jobs.input.Findings;

/** Parses and checks the {@code --llio} parameters. */
public final class LlioOptions {
  public static final String LOST_FILES = "uncompleted-fileinfo-path";
  public static final String PERF_PATH = "perf-path";
  static final List<String> PARAMETERS =
      List.of(
          "localtmp-size",
          "sharedtmp-size",
          "cn-cache-size",
          "cn-read-cache",
          "auto-readahead",
          "cn-cached-write-size",
          "sio-read-cache",
          "async-close",
          "stripe-count",
          "stripe-size",
          "perf",
          PERF_PATH,
          LOST_FILES);

  private static final Pattern SIZE =
      Pattern.compile("(\\d+) ?(?:([KMGTP])i)?", Pattern.CASE_INSENSITIVE);
  private static final long MEBIBYTE = 1 << 20;

  // The ranges of the command's own syntax.
  private static final long MOST_BYTES = Integer.MAX_VALUE * MEBIBYTE;
  private static final long LEAST_STRIPE_BYTES = 64 << 10;
  private static final long MOST_STRIPE_BYTES = 4_194_240L << 10;
  private static final long LEAST_NODE_CACHE_BYTES = 4 * MEBIBYTE;
  private static final long CACHED_WRITE_UNIT_BYTES = 4 << 10;
  private static final int MOST_OPEN_FILES = 1 << 20;

  private final int mostStripes;
  private final PjsubOptions options;
  private final Llio defaults;
  private final StorageCosts.Limits limits;
  private final Findings findings;

  public LlioOptions(PjsubOptions options, Machine machine, Findings findings) {
    StorageCosts storage = machine.storage();
    mostStripes = machine.site().mostStripes();
    this.options = options;
    this.findings = findings;
    defaults = storage.defaults();
    limits = storage.limits();
  }

  public Llio read(int nodes) {
    long local = size("localtmp-size", defaults.localBytes(), 0, MOST_BYTES);
    long shared = size("sharedtmp-size", defaults.sharedBytes(), 0, MOST_BYTES);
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
        .get(PERF_PATH)
        .filter(_ -> options.get("perf").isEmpty())
        .ifPresent(
            path -> findings.warn(path.line(), "'" + path + "' has no effect without perf."));
    long nodeCache =
        size("cn-cache-size", defaults.nodeCacheBytes(), LEAST_NODE_CACHE_BYTES, MOST_BYTES);
    Stream.of(LOST_FILES, PERF_PATH)
        .flatMap(name -> options.get(name).stream())
        .filter(setting -> setting.value().isEmpty())
        .forEach(
            setting -> {
              throw setting.invalid("Name a file.");
            });
    return new Llio(
        local,
        shared,
        Math.max(limits.leastCacheBytes(), limits.nodeSsdBytes() - local - shared),
        nodeCache,
        cachedWrite(nodeCache),
        readCache,
        readAhead && readCache,
        isOn("sio-read-cache", defaults.sioReadCache()),
        isOn("async-close", defaults.asyncClose()),
        options
            .get("stripe-count")
            .map(setting -> setting.count(mostStripes, "Give fewer."))
            .orElse(defaults.stripeCount()),
        inUnits(
            "stripe-size",
            size("stripe-size", defaults.stripeBytes(), LEAST_STRIPE_BYTES, MOST_STRIPE_BYTES),
            LEAST_STRIPE_BYTES),
        perf(nodes),
        options.get("proc-openfd").map(LlioOptions::openFiles).orElse(defaults.openFiles()));
  }

  private long inUnits(String name, long bytes, long unit) {
    OptionValue setting = options.get(name).orElse(null);
    if (setting != null && bytes % unit != 0) {
      throw setting.refusal(
          "0047",
          "Option argument must be multiple of " + (unit >> 10) + "Ki: " + setting + ". Round it.");
    }
    return bytes;
  }

  private long cachedWrite(long nodeCache) {
    String name = "cn-cached-write-size";
    long bytes =
        inUnits(
            name, size(name, defaults.cachedWriteBytes(), 0, MOST_BYTES), CACHED_WRITE_UNIT_BYTES);
    OptionValue setting = options.get(name).orElse(null);
    if (setting != null && bytes > nodeCache) {
      throw setting.refusal(
          "0048",
          "Option argument must be less than or equal to "
              + (nodeCache >> 10)
              + "Ki: "
              + setting
              + ". Lower it, or raise cn-cache-size.");
    }
    return bytes;
  }

  private void checkSum(long bytes) {
    long documented = limits.nodeSsdBytes() - limits.leastCacheBytes();
    if (bytes <= documented) {
      return;
    }
    OptionValue last =
        Stream.of("localtmp-size", "sharedtmp-size")
            .flatMap(name -> options.get(name).stream())
            .max(Comparator.comparingInt(OptionValue::line))
            .orElseThrow();
    String remedy =
        "Keep their sum to "
            + documented / MEBIBYTE
            + "Mi; what they leave is the second-layer cache.";
    if (bytes > limits.temporaryBytes()) {
      throw last.refusal(
          "0049",
          "Option argument is invalid. sharedtmp-size + localtmp-size must be less than or equal"
              + " to "
              + limits.temporaryBytes() / MEBIBYTE
              + "Mi. "
              + remedy);
    }
    findings.warn(
        last.line(),
        "localtmp-size and sharedtmp-size add up to more than the documented limit, though Fugaku"
            + " accepts it. "
            + remedy);
  }

  private boolean perf(int nodes) {
    OptionValue setting = options.get("perf").orElse(null);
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
    OptionValue setting = options.get(name).orElse(null);
    if (setting == null) {
      return standard;
    }
    double bytes = bytesOf(setting);
    if (bytes < least) {
      throw setting.below(least, "Give at least " + (least >> 10) + "Ki.");
    } else if (bytes > most) {
      throw setting.above(
          most, "Give at most " + most / MEBIBYTE + "Mi; a plain number counts MiB.");
    }
    return (long) bytes;
  }

  /** Parses a size as {@code pjsub} does: in MiB unless it has a unit. */
  public static double bytesOf(OptionValue setting) {
    Matcher parts = SIZE.matcher(setting.value());
    if (setting.value().equalsIgnoreCase("unlimited")) {
      return Double.POSITIVE_INFINITY;
    } else if (!parts.matches()) {
      throw setting.invalid("Write a whole number with Ki, Mi or Gi after it, such as 10Gi.");
    }
    String unit = Objects.requireNonNullElse(parts.group(2), "M").toUpperCase(Locale.ROOT);
    return Math.scalb(Double.parseDouble(parts.group(1)), 10 * (1 + "KMGTP".indexOf(unit)));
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

  /** Parses the soft limit of {@code SOFT[/HARD]}. */
  private static int openFiles(OptionValue setting) {
    String soft = setting.value().split("/", 2)[0];
    if (soft.matches("0+")) {
      return 0;
    }
    return soft.equalsIgnoreCase("unlimited")
        ? MOST_OPEN_FILES
        : setting.with(soft).count(MOST_OPEN_FILES, "Give fewer.");
  }
}
