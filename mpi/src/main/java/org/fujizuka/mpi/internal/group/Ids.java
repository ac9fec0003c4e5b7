package org.fujizuka.mpi.internal.group;

import it.unimi.dsi.fastutil.HashCommon;

/** Makes IDs by hashing what a thing comes from, so that ranks agree on them with no message. */
public final class Ids {
  private Ids() {}

  public static long of(long parent, long child) {
    return HashCommon.murmurHash3(HashCommon.murmurHash3(parent + 0x9E3779B97F4A7C15L) + child);
  }

  public static long of(int[] values) {
    long id = -values.length;
    for (int value : values) {
      id = of(id, value);
    }
    return id;
  }
}
