package org.fujizuka.actors.statistics;

import java.util.Map;
import org.fujizuka.protocol.result.ActorKind;

/** What some partitions have counted so far in a launch, for those who watch it. */
public record CounterValues(
    long events, long bytes, Map<Protocol, Long> messages, Map<ActorKind, Integer> actors) {
  public static final CounterValues ZERO = new CounterValues(0, 0, Map.of(), Map.of());
}
