package org.fujizuka.actors.statistics;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.TraceEvent;

/** The exact events of one traced rank, up to a limit. */
final class RankEvents {
  private final int rank;
  private final int most;
  private final List<TraceEvent> events = new ArrayList<>();

  RankEvents(int rank, int most) {
    this.rank = rank;
    this.most = most;
  }

  /** Begins a call, a computation or a sleep, or ends the rank. */
  void begin(TraceEvent.Kind kind, long atPs, CallSite site) {
    TraceEvent last = events.isEmpty() ? null : events.getLast();
    // A call that has two halves enters twice.
    if (last == null
        || last.kind() != kind
        || (kind != TraceEvent.Kind.COMPUTATION
            && (last.atPs() != atPs || !last.site().equals(site)))) {
      add(kind, atPs, site, 0, -1, 0, 0);
    }
  }

  void add(
      TraceEvent.Kind kind,
      long atPs,
      CallSite site,
      long communicator,
      int peer,
      int tag,
      long bytes) {
    if (events.size() < most) {
      // An assistant core has a clock of its own, which may be behind the program's.
      long inOrderPs = events.isEmpty() ? atPs : Math.max(atPs, events.getLast().atPs());
      events.add(new TraceEvent(rank, kind, inOrderPs, site, communicator, peer, tag, bytes));
    }
  }

  List<TraceEvent> all() {
    return events;
  }
}
