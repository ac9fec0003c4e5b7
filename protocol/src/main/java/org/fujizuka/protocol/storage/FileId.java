package org.fujizuka.protocol.storage;

import org.fujizuka.config.storage.Area;

/**
 * A file, and where its data lies: in stripes on {@code stripes} of the job's SIOs, from {@code
 * firstSio}. A common file has no stripes, since every SIO has all of it.
 */
public record FileId(Area area, long number, int firstSio, int stripes) {
  public boolean isCommon() {
    return stripes == 0;
  }
}
