package org.fujizuka.mpi.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The processes of this host that run a launch's ranks. None outlives the launch. */
public final class Guests {
  /** One such process. */
  public interface Guest {
    /** The source line of the call that it is in, or empty. */
    String place();

    /** Safe to call from any thread. */
    void kill();

    /** Kills it, and frees what it took here. Its rank must be at rest. */
    void close();
  }

  private final Map<Integer, Guest> byRank = new ConcurrentHashMap<>();

  void add(int rank, Guest guest) {
    byRank.put(rank, guest);
  }

  String placeOf(int rank) {
    Guest guest = byRank.get(rank);
    return guest == null ? "" : guest.place();
  }

  public void kill() {
    byRank.values().forEach(Guest::kill);
  }

  public void close() {
    kill();
    byRank.values().forEach(Guest::close);
    byRank.clear();
  }
}
