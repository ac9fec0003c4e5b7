package org.fujizuka.storage.job;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.storage.server.PerfCounters;

/** The sums of a job's file calls, for its result. */
public final class StorageTotals {
  private final Map<Integer, PerfCounters> perfBySio = new HashMap<>();
  private long readBytes;
  private long writtenBytes;
  private final SortedMap<String, Long> lost = new TreeMap<>();

  void add(CacheState.Usage usage) {
    readBytes += usage.readBytes();
    writtenBytes += usage.writtenBytes();
    if (usage.counters().length > 0) {
      perfBySio.computeIfAbsent(usage.sio(), _ -> new PerfCounters()).add(usage.counters());
    }
  }

  void lose(SortedMap<String, Long> files) {
    lost.putAll(files);
  }

  public long readBytes() {
    return readBytes;
  }

  public long writtenBytes() {
    return writtenBytes;
  }

  /** The bytes that were not written back, by file. */
  public SortedMap<String, Long> lost() {
    return Collections.unmodifiableSortedMap(lost);
  }

  PerfCounters perfOf(int sio) {
    return perfBySio.getOrDefault(sio, new PerfCounters());
  }
}
