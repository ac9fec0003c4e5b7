package org.fujizuka.storage.server;

import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.units.Picos;

/**
 * Some like things, such as disks, that each serve one request at a time in the order of arrival.
 */
public final class Device {
  private final long[] freePs;

  /** One that nobody else uses. */
  public Device() {
    freePs = new long[1];
  }

  /** A part of a server, which other launches use too. */
  Device(ServerContext server, String name, int count) {
    freePs = server.queues(name, count);
  }

  /** Returns when the first that is free has done this much more work. */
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
