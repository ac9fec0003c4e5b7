package org.fujizuka.storage.file;

import it.unimi.dsi.fastutil.HashCommon;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.storage.FileId;

/** Numbers files by hashing, so that a number does not depend on the partitioning. */
public final class FileNumbers {
  private FileNumbers() {}

  /** Hashes a path and a salt. */
  public static long of(String path, long salt) {
    long hash = salt;
    for (int i = 0; i < path.length(); i++) {
      hash = HashCommon.murmurHash3(hash + 1) ^ path.charAt(i);
    }
    return HashCommon.murmurHash3(hash);
  }

  /**
   * Returns a program's identity. Every program lies on the first SIO and the first object server,
   * so that its path does not affect a result.
   */
  public static FileId program(String path) {
    return new FileId(Area.CACHE, of(path, 0) << Integer.SIZE, 0, 1);
  }
}
