package org.fujizuka.protocol.disk;

import org.fujizuka.protocol.storage.FileCall;
import org.jspecify.annotations.Nullable;

/**
 * The result of a {@link DiskCall}.
 *
 * @param error Linux's number, or 0
 * @param text a path; after an error, its cause and remedy
 * @param timed what the node's LLIO client has to do for it
 */
public record DiskResult(
    int error, long value, byte[] data, String text, @Nullable FileCall timed) {
  /** The path is a device, a pipe or the like, which a process has to use itself. */
  public static final int ON_HOST = 4096;

  /** Another rank's long transfer is in the way, so the call has to be made again. */
  public static final int AGAIN = 4097;

  private static final byte[] NO_DATA = {};

  public static DiskResult of(long value) {
    return new DiskResult(0, value, NO_DATA, "", null);
  }

  public static DiskResult of(byte[] data) {
    return new DiskResult(0, data.length, data, "", null);
  }

  public static DiskResult failing(int error, String text) {
    return new DiskResult(error, 0, NO_DATA, text, null);
  }

  public DiskResult timedAs(@Nullable FileCall call) {
    return new DiskResult(error, value, data, text, call);
  }
}
