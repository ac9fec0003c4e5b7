package org.fujizuka.actors.statistics;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.WaitCause;

/** Sums the time of one partition's ranks at one call of the program. */
final class CallSums {
  final CallSite site;
  private final WideSum computation = new WideSum();
  private final Map<WaitCause, WideSum> waits = new EnumMap<>(WaitCause.class);
  private int rank = Integer.MAX_VALUE;

  CallSums(CallSite site) {
    this.site = site;
    Arrays.stream(WaitCause.values()).forEach(cause -> waits.put(cause, new WideSum()));
  }

  void enter(int caller, long computedPs) {
    rank = Math.min(rank, caller);
    computation.add(computedPs);
  }

  void addWait(WaitCause cause, long picos) {
    requireNonNull(waits.get(cause)).add(picos);
  }

  Recorded.CallTimes times() {
    return new Recorded.CallTimes(
        site,
        rank,
        computation.value(),
        List.copyOf(waits.values().stream().map(WideSum::value).toList()));
  }
}
