package org.fujizuka.storage;

import org.fujizuka.config.Picos;

/** Something that serves one request at a time, in the order of arrival. */
final class Device {
  private long freePs;

  /** Returns when it has done this much more work. */
  long serve(long nowPs, double picos) {
    freePs =
        (long) Math.min((double) Picos.NEVER, picos)
            + Math.min(Picos.NEVER, Math.max(nowPs, freePs));
    return freePs;
  }
}
