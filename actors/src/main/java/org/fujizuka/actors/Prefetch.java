package org.fujizuka.actors;

import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.network.Links;
import org.fujizuka.actors.rank.RankActor;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.kernel.ComingEvents;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.pekko.ActorGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the coming events will need. Each loop reads one more object of every event's chain,
 * and hardly branches on what it reads, so that the processor waits for many at once.
 */
final class Prefetch {
  private final PartitionContext context;
  private final Links links;
  private final Directory directory;
  private final int firstRankSlot;

  // Each has a spare place, since a loop stores first and then decides whether to count that.
  private final int[] forTnis = new int[ComingEvents.MOST + 1];
  private final int[] forRanks = new int[ComingEvents.MOST + 1];
  private final int[] forLinks = new int[ComingEvents.MOST + 1];

  // Not arrays of narrower types, since the type check of each store would read the object.
  private final @Nullable Object[] actors = new Object[ComingEvents.MOST];
  private final @Nullable Object[] ranks = new Object[ComingEvents.MOST];

  Prefetch(PartitionContext context, Links links, Directory directory) {
    this.context = context;
    this.links = links;
    this.directory = directory;
    firstRankSlot = ActorSlots.rank(context.network(), 0);
  }

  int read(ComingEvents events) {
    int tniCount = 0;
    int rankCount = 0;
    int linkCount = 0;
    for (int at = 0; at < events.size(); at++) {
      long target = events.target(at);
      int slot = Event.slot(target);
      int isDelivery = isBelow(Event.kind(target), 1);
      forTnis[tniCount] = at;
      forRanks[rankCount] = at;
      forLinks[linkCount] = at;
      tniCount += isDelivery & isBelow(ActorSlots.NODE, slot) & isBelow(slot, firstRankSlot);
      rankCount += isDelivery & isBelow(slot, ActorSlots.SERVERS) & ~isBelow(slot, firstRankSlot);
      linkCount += 1 - isDelivery;
    }
    int read = 0;
    for (int at = 0; at < linkCount; at++) {
      read += links.prefetch(events.target(forLinks[at]), events.message(forLinks[at]));
    }
    read += readTnis(events, tniCount) + readRanks(events, rankCount);
    return read + links.prefetchNoted();
  }

  /** Returns 1 or 0, with no branch. */
  private static int isBelow(int number, int limit) {
    return (number - limit) >>> 31;
  }

  private int readTnis(ComingEvents events, int count) {
    int read = 0;
    for (int at = 0; at < count; at++) {
      long target = events.target(forTnis[at]);
      actors[at] = directory.startedTni(target);
      read += context.launch(Event.launch(target)).counters().prefetch(Event.node(target));
    }
    read += readActors(events, forTnis, count);
    for (int at = 0; at < count; at++) {
      read += directory.prefetchTni(events.target(forTnis[at]), events.message(forTnis[at]));
    }
    return read;
  }

  private int readRanks(ComingEvents events, int count) {
    for (int at = 0; at < count; at++) {
      long target = events.target(forRanks[at]);
      LaunchActors launch = directory.of(Event.launch(target));
      int place =
          launch == null ? 0 : launch.place(Event.node(target), Event.slot(target) - firstRankSlot);
      actors[at] = launch == null ? null : launch.actor(place);
      ranks[at] = launch == null ? null : launch.rank(place);
    }
    int read = 0;
    for (int at = 0; at < count; at++) {
      read += readClass(ranks[at]);
    }
    read += readActors(events, forRanks, count);
    for (int depth = 0; depth < RankProcess.PREFETCH_DEPTHS; depth++) {
      for (int at = 0; at < count; at++) {
        if (ranks[at] instanceof RankActor rank) {
          read += rank.prefetch(depth, events.message(forRanks[at]));
        }
      }
    }
    return read;
  }

  private int readActors(ComingEvents events, int[] some, int count) {
    int read = 0;
    for (int at = 0; at < count; at++) {
      read += readClass(actors[at]) + readClass(events.message(some[at]));
    }
    for (int at = 0; at < count; at++) {
      read += ActorGroup.prefetch(actors[at]);
    }
    return read;
  }

  /** Reads the start of an object. */
  private static int readClass(@Nullable Object object) {
    return object instanceof String ? 1 : 0;
  }
}
