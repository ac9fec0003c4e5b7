package org.fujizuka.storage.posix;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A {@code struct statx}, which has the same layout on every processor. */
public record FileStat(byte[] bytes) {
  public static final int BYTES = 256;

  /** Identifies a file among all that exist at one time. */
  public record Inode(long device, long number) {}

  /** The attributes that reveal whether a file has been changed. */
  public record Stamp(long size, long modifiedNanos) {}

  private ByteBuffer fields() {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  public int links() {
    return fields().getInt(16);
  }

  public int permissions() {
    return fields().getShort(28) & 0xfff;
  }

  private int type() {
    return fields().getShort(28) >> 12 & 0xf;
  }

  public boolean isDirectory() {
    return type() == 4;
  }

  public boolean isRegular() {
    return type() == 8;
  }

  public boolean isLink() {
    return type() == 10;
  }

  public Inode inode() {
    return new Inode(fields().getLong(136), fields().getLong(32));
  }

  public long size() {
    return fields().getLong(40);
  }

  public Stamp stamp() {
    return new Stamp(size(), fields().getLong(112) * 1_000_000_000 + fields().getInt(120));
  }
}
