package org.fujizuka.actors;

import java.util.Map;
import org.fujizuka.protocol.ActorKind;

/** What some partitions have counted so far in a launch, for those who watch it. */
public record Readings(
    long events, long bytes, Map<Protocol, Long> messages, Map<ActorKind, Integer> actors) {
  public static final Readings ZERO = new Readings(0, 0, Map.of(), Map.of());
}
