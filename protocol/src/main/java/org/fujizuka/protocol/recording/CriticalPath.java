package org.fujizuka.protocol.recording;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The chain of work and messages that has led to an instant of one rank. It is a list that ranks
 * share. When it grows long, like legs are summed, so its size has a bound. Immutable.
 *
 * @param room how many legs may be added before they are summed
 */
public record CriticalPath(@Nullable CriticalPath before, @Nullable Leg last, int room) {
  private static final int LEAST_ROOM = 12;
  private static final int MOST_LEGS = 64;

  public static final CriticalPath EMPTY = new CriticalPath(null, null, LEAST_ROOM);

  public CriticalPath then(Leg next) {
    if (room > 0) {
      return new CriticalPath(this, next, room - 1);
    }
    List<Leg> sums = new CriticalPath(this, next, 0).legs();
    sums = shortened(sums, Leg::ofSeveralRanks);
    sums = shortened(sums, leg -> leg.ofSeveralRanks().atOtherCalls());
    CriticalPath path = EMPTY;
    for (Leg leg : sums) {
      path = new CriticalPath(path, leg, Math.max(LEAST_ROOM, sums.size()));
    }
    return path;
  }

  /** Makes all but the longest of too many legs less specific, and sums them again. */
  private static List<Leg> shortened(List<Leg> legs, UnaryOperator<Leg> coarser) {
    if (legs.size() <= MOST_LEGS) {
      return legs;
    }
    long leastPs =
        legs.stream().mapToLong(Leg::picos).sorted().toArray()[legs.size() - MOST_LEGS / 2];
    return summed(
        legs.stream().map(leg -> leg.picos() > leastPs ? leg : coarser.apply(leg)).toList());
  }

  /** The sums of like legs, in the order in which each first came. */
  public List<Leg> legs() {
    List<Leg> latestFirst = new ArrayList<>();
    for (CriticalPath at = this; at != null && at.last != null; at = at.before) {
      latestFirst.add(at.last);
    }
    return summed(latestFirst.reversed());
  }

  private static List<Leg> summed(List<Leg> legs) {
    Map<Leg.Key, Leg> sums = new LinkedHashMap<>();
    legs.forEach(leg -> sums.merge(leg.key(), leg, Leg::and));
    return List.copyOf(sums.values());
  }
}
