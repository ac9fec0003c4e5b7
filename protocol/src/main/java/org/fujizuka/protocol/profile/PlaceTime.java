package org.fujizuka.protocol.profile;

import java.util.Locale;

/**
 * What some ranks have done at one place.
 *
 * @param limit what has taken most of the slowest rank's time there
 * @param main the time of each rank's main thread
 * @param busiest the time of each rank's busiest thread, to which rates refer
 */
public record PlaceTime(Place place, Limit limit, Spread main, Spread busiest, WorkDone work) {
  /** What a loop's speed is limited by. */
  public enum Limit {
    INSTRUCTIONS,
    LATENCY,
    L2,
    MEMORY,
    /** The ring between the memory groups, over which threads reach another group's memory. */
    RING;

    /** Completes "limited by". */
    public String words() {
      return switch (this) {
        case L2 -> name();
        case RING -> "the ring between CMGs";
        default -> name().toLowerCase(Locale.ROOT);
      };
    }
  }

  PlaceTime and(PlaceTime other) {
    return new PlaceTime(
        place.line() < other.place.line() ? place : other.place,
        busiest.isSlowerThan(other.busiest) ? limit : other.limit,
        main.and(other.main),
        busiest.and(other.busiest),
        work.and(other.work));
  }
}
