package org.fujizuka.bridge.memory;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.fujizuka.config.hardware.Pages;

/** Reads the environment variables of Fujitsu's large page library and of glibc's allocator. */
public final class PagingVariables {
  private static final String PREFIX = "XOS_MMM_L_";
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * A cap that exceeds any node's memory, and does not overflow when multiplied by a count of
   * threads.
   */
  private static final long MOST_BYTES = 1L << 45;

  private static final int MOST_HEAPS = 1 << 16;

  /** These variables concern fragmentation, the caches and McKernel, none of which is modelled. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of("HUGETLB_FALLBACK", "COLORING", "FORCE_MMAP_THRESHOLD", "HUGETLB_SZ");

  private final Map<String, String> environment;
  private final Map<String, String> inForce = new TreeMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final PagingSettings settings;

  /** {@code linked} says whether the program has the large page library. */
  public PagingVariables(Pages pages, Map<String, String> environment, boolean linked) {
    this.environment = environment;
    boolean large = linked && choice("HPAGE_TYPE", "hugetlbfs", "none").equals("hugetlbfs");
    settings = large ? withLargePages(pages) : withNormalPages(pages);
  }

  public PagingSettings settings() {
    return settings;
  }

  /** Returns a sentence for each variable that is unknown or has a bad value. */
  public List<String> warnings() {
    return warnings;
  }

  /**
   * Returns what the process prints at its start under {@code XOS_MMM_L_PRINT_ENV}, or else
   * nothing.
   */
  public String listing() {
    return Set.of("1", "on").contains(inForce.getOrDefault(PREFIX + "PRINT_ENV", ""))
        ? inForce.entrySet().stream().map(each -> each + "\n").collect(Collectors.joining())
        : "";
  }

  private PagingSettings withNormalPages(Pages pages) {
    long page = pages.normalBytes();
    // glibc's defaults for both thresholds equal its default for the pad.
    long padBytes = number("MALLOC_TOP_PAD_", pages.topPadBytes(), MOST_BYTES);
    return new PagingSettings(
        page,
        page,
        page,
        false,
        false,
        false,
        mmapThreshold(pages.topPadBytes()),
        number("MALLOC_TRIM_THRESHOLD_", pages.topPadBytes(), NEVER),
        padBytes,
        0,
        0,
        perturbs());
  }

  private PagingSettings withLargePages(Pages pages) {
    List<Boolean> prepages = new ArrayList<>();
    for (String each :
        text(PREFIX + "PAGING_POLICY", pages.policy(), Pages::isPolicy, pages.fallbackPolicy())
            .split(":", -1)) {
      prepages.add(each.equals("prepage"));
    }
    boolean largeStacks = choice("LPG_MODE", "base+stack", "base").equals("base+stack");
    boolean keepsAll = choice("ARENA_FREE", "1", "2").equals("2");
    long mmapBytes = mmapThreshold(pages.mmapThresholdBytes());
    long trimBytes = number("MALLOC_TRIM_THRESHOLD_", pages.trimThresholdBytes(), NEVER);
    long arenas = number(PREFIX + "MAX_ARENA_NUM", 1, MOST_HEAPS);
    long threadHeaps = choice("ARENA_LOCK_TYPE", "1", "0").equals("0") ? MOST_HEAPS : arenas - 1;
    long leastHeapBytes = 2 * Math.min(mmapBytes, MOST_BYTES);
    long heapBytes = number(PREFIX + "HEAP_SIZE_MB", leastHeapBytes >> 20, MOST_BYTES >> 20) << 20;
    var _ = choice("PRINT_ENV", "0", "1", "on", "off");
    environment.keySet().stream()
        .filter(name -> name.startsWith(PREFIX) && !inForce.containsKey(name))
        .filter(name -> !WITHOUT_EFFECT.contains(name.substring(PREFIX.length())))
        .sorted()
        .forEach(name -> warnings.add(name + " is not a variable of the large page library."));
    return new PagingSettings(
        pages.normalBytes(),
        pages.largeBytes(),
        largeStacks ? pages.largeBytes() : pages.normalBytes(),
        prepages.get(0),
        prepages.get(1),
        prepages.get(2),
        keepsAll ? NEVER : mmapBytes,
        keepsAll ? NEVER : trimBytes,
        number("MALLOC_TOP_PAD_", pages.topPadBytes(), MOST_BYTES),
        keepsAll || !prepages.get(2) ? 0 : Math.max(0, threadHeaps),
        Math.max(heapBytes, leastHeapBytes),
        perturbs());
  }

  private long mmapThreshold(long byDefault) {
    long bytes = number("MALLOC_MMAP_THRESHOLD_", byDefault, NEVER);
    return "0".equals(environment.get("MALLOC_MMAP_MAX_")) ? NEVER : bytes;
  }

  private long perturbs() {
    String text = environment.getOrDefault("MALLOC_PERTURB_", "");
    return text.matches("-?\\d{1,10}") ? Long.parseLong(text) : 0;
  }

  /** Reads a variable that has a fixed set of values, of which the first is the default. */
  private String choice(String name, String... values) {
    return text(PREFIX + name, values[0], List.of(values)::contains, values[0]);
  }

  private long number(String name, long byDefault, long most) {
    String usual = Long.toString(byDefault);
    String text =
        text(name, usual, given -> given.matches("\\d{1,20}|0[xX]\\p{XDigit}{1,16}"), usual)
            .toLowerCase(Locale.ROOT);
    return (text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text))
        .min(BigInteger.valueOf(most))
        .longValue();
  }

  private String text(String name, String byDefault, Predicate<String> isValid, String ifBad) {
    String given = environment.getOrDefault(name, byDefault);
    String value = isValid.test(given) ? given : ifBad;
    if (!value.equals(given)) {
      warnings.add(name + "='" + given + "' is not valid, so it means " + value + ".");
    }
    inForce.put(name, value);
    return value;
  }
}
