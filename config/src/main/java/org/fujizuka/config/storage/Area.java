package org.fujizuka.config.storage;

/** The storage area that a file is in. */
public enum Area {
  /** {@code /local}: one node's share of its SSD. */
  LOCAL,
  /** {@code /share}: on the job's SSDs. */
  SHARED,
  /** A path on FEFS, which is reached through the cache on the job's SSDs. */
  CACHE,
  /** {@code /2ndfs}: on FEFS, with no SIO on the way. */
  DIRECT;

  /** Whether its files are deleted when the job ends. */
  public boolean isTemporary() {
    return this == LOCAL || this == SHARED;
  }
}
