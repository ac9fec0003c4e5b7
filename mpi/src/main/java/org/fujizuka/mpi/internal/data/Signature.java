package org.fujizuka.mpi.internal.data;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * A polynomial hash of a sequence of predefined types. Two can be joined without listing the types.
 */
public record Signature(long hash, long scale) {
  static final Signature EMPTY = new Signature(0, 1);
  private static final long BASE = 0x9E3779B97F4A7C15L;

  static Signature of(String name) {
    return new Signature(HashCommon.murmurHash3((long) name.hashCode()), BASE);
  }

  Signature then(Signature next) {
    return new Signature(hash * next.scale + next.hash, scale * next.scale);
  }

  public Signature times(long count) {
    Signature result = EMPTY;
    Signature power = this;
    for (long left = count; left > 0; left >>= 1, power = power.then(power)) {
      result = (left & 1) == 0 ? result : result.then(power);
    }
    return result;
  }
}
