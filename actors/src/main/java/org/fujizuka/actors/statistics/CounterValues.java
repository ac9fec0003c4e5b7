package org.fujizuka.actors.statistics;

import java.util.Map;
import org.fujizuka.protocol.result.ActorKind;

/** One partition's counts for a launch so far, as the metrics show them. */
public record CounterValues(
    long events, long bytes, Map<Protocol, Long> messages, Map<ActorKind, Integer> actors) {
  static final CounterValues ZERO = new CounterValues(0, 0, Map.of(), Map.of());
}
