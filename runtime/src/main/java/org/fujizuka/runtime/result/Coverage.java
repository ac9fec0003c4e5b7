package org.fujizuka.runtime.result;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The time that lies in any of some stretches, which may overlap. */
final class Coverage {
  /** The end of each stretch, by its start. They do not touch. */
  private final NavigableMap<Long, Long> stretches = new TreeMap<>();

  private long picos;

  void add(long fromPs, long toPs) {
    long startPs = fromPs;
    long endPs = toPs;
    for (Map.Entry<Long, Long> other = stretches.floorEntry(endPs);
        other != null && other.getValue() >= startPs;
        other = stretches.floorEntry(endPs)) {
      startPs = Math.min(startPs, other.getKey());
      endPs = Math.max(endPs, other.getValue());
      picos -= other.getValue() - other.getKey();
      stretches.remove(other.getKey());
    }
    stretches.put(startPs, endPs);
    picos += endPs - startPs;
  }

  long picos() {
    return picos;
  }
}
