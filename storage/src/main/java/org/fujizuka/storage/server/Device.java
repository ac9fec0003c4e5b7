package org.fujizuka.storage.server;

import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.units.Picos;

/**
 * A first-come, first-served queue in front of one or more identical units, such as disks. Each
 * unit serves one request at a time.
 */
public final class Device {
  private final long[] freePs;

  /** Creates a single unit that is not shared. */
  public Device() {
    freePs = new long[1];
  }

  /** Creates a server's device. All launches that use the server share its queue. */
  Device(ServerContext server, String name, int count) {
    freePs = server.queues(name, count);
  }

  /** Gives some work to the unit that is free first, and returns the time at which it is done. */
  long serve(long nowPs, double picos) {
    int first = 0;
    for (int other = 1; other < freePs.length; other++) {
      first = freePs[other] < freePs[first] ? other : first;
    }
    freePs[first] =
        (long) Math.min((double) Picos.NEVER, picos)
            + Math.min(Picos.NEVER, Math.max(nowPs, freePs[first]));
    return freePs[first];
  }
}
