package org.fujizuka.cluster.internal;

import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.fujizuka.jobs.Placement;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.protocol.ActorKind;
import org.fujizuka.protocol.LaunchResult;
import org.jspecify.annotations.Nullable;

/** What all launches of a job add up to. */
public final class Totals {
  private final long[] sentBytes;
  private final long[] receivedBytes;
  private final Map<ActorKind, Integer> actors = new EnumMap<>(ActorKind.class);
  private long messages;
  private long events;
  private long deliveries;
  private long digest;
  private @Nullable Placement largest;

  public Totals(int blockNodes) {
    sentBytes = new long[blockNodes];
    receivedBytes = new long[blockNodes];
  }

  void add(List<LaunchResult.Part> parts, Placement placement) {
    for (LaunchResult.Part part : parts) {
      messages += part.messages();
      events += part.events();
      deliveries += part.deliveries();
      digest += part.digest();
      for (int i = 0; i < part.traffic().length / 2; i++) {
        sentBytes[part.firstNode() + i] += part.traffic()[2 * i];
        receivedBytes[part.firstNode() + i] += part.traffic()[2 * i + 1];
      }
    }
    for (ActorKind kind : ActorKind.values()) {
      actors.merge(
          kind,
          parts.stream().mapToInt(part -> part.actors().getOrDefault(kind, 0)).sum(),
          Math::max);
    }
    if (largest == null || placement.ranks() > largest.ranks()) {
      largest = placement;
    }
  }

  public long messages() {
    return messages;
  }

  public long events() {
    return events;
  }

  long deliveries() {
    return deliveries;
  }

  public String digest() {
    return HexFormat.of().toHexDigits(digest);
  }

  /** The most actors of a kind that one launch started. */
  public int actors(ActorKind kind) {
    return actors.getOrDefault(kind, 0);
  }

  public StatsFile.Usage usage(OptionalInt exitCode, boolean overLimit, long elapsedPs) {
    return new StatsFile.Usage(
        exitCode, overLimit, elapsedPs, Optional.ofNullable(largest), sentBytes, receivedBytes);
  }
}
