package org.fujizuka.protocol.profile;

import java.util.Comparator;

/**
 * What some ranks have done between {@code fapp_start} and {@code fapp_stop}.
 *
 * @param ranks those that have started it
 * @param time includes their communication and I/O
 * @param unstopped whether a rank has ended inside it
 * @param unstarted whether a rank has stopped it while it was not started
 * @param threaded whether it was marked in a parallel region, or not by the main thread
 */
public record RegionTime(
    Name name,
    int ranks,
    long calls,
    Spread time,
    WorkDone work,
    boolean unstopped,
    boolean unstarted,
    boolean threaded) {
  /** The first two arguments of {@code fapp_start}. */
  public record Name(String text, int number) {
    public static final Comparator<Name> ORDER =
        Comparator.comparing(Name::text).thenComparingInt(Name::number);

    /** Whether a user means it, who may leave its number out. */
    public boolean matches(String given) {
      return given.equals(text) || given.equals(toString());
    }

    @Override
    public String toString() {
      return text + " " + number;
    }
  }

  RegionTime and(RegionTime other) {
    return new RegionTime(
        name,
        ranks + other.ranks,
        calls + other.calls,
        time.and(other.time),
        work.and(other.work),
        unstopped || other.unstopped,
        unstarted || other.unstarted,
        threaded || other.threaded);
  }
}
