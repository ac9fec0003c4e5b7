package org.fujizuka.config.storage;

/** Where a file lies. */
public enum Area {
  /** {@code /local}: one node's share of its SSD. */
  LOCAL,
  /** {@code /share}: on the job's SSDs. */
  SHARED,
  /** On FEFS, behind the cache on the job's SSDs. */
  CACHE,
  /** {@code /2ndfs}: on FEFS, with no SIO on the way. */
  DIRECT;

  /** Whether its files end with the job. */
  public boolean isTemporary() {
    return this == LOCAL || this == SHARED;
  }
}
