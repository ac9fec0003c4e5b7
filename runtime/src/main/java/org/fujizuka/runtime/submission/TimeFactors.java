package org.fujizuka.runtime.submission;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the model's time for computation is multiplied by.
 *
 * @param byRegion a factor for each region's name, and under {@link #REST} one for all other code
 */
public record TimeFactors(Map<String, Double> byRegion) {
  public static final TimeFactors NONE = new TimeFactors(Map.of());
  public static final String REST = "";
  public static final double LEAST = 1e-3;
  public static final double MOST = 1e3;

  /** The variable by which they reach a job's processes. {@code regions.c} reads it. */
  public static final String VARIABLE = "FUJIZUKA_TIME_FACTORS";

  private static final int MOST_REGIONS = 63;

  /** Throws {@link IllegalArgumentException} if the name or the factor cannot be. */
  public TimeFactors with(String region, double factor) {
    if (!(factor >= LEAST && factor <= MOST)) {
      throw new IllegalArgumentException("a time factor is from 0.001 to 1000");
    } else if (region.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("a region's name has no control characters");
    }
    SortedMap<String, Double> more = new TreeMap<>(byRegion);
    more.put(region, factor);
    if (more.size() > MOST_REGIONS) {
      throw new IllegalArgumentException("give factors to at most " + MOST_REGIONS + " regions");
    }
    return new TimeFactors(Collections.unmodifiableSortedMap(more));
  }

  /** The value of {@link #VARIABLE}. */
  public String text() {
    return byRegion.entrySet().stream()
        .map(each -> each.getValue() + " " + each.getKey() + "\t")
        .collect(Collectors.joining());
  }

  /** The values of {@code --time-factor} that give these factors. */
  public List<String> words() {
    return byRegion.entrySet().stream()
        .map(
            each ->
                (each.getKey().equals(REST) ? "" : each.getKey() + "=")
                    + BigDecimal.valueOf(each.getValue()).stripTrailingZeros().toPlainString())
        .toList();
  }
}
