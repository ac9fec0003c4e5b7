package org.fujizuka.protocol.disk;

/** Linux's numbers for the arguments of a {@link DiskCall}. */
public final class FileFlags {
  private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

  public static final int READ_ONLY = 0;
  public static final int WRITE_ONLY = 1;
  public static final int READ_WRITE = 2;
  public static final int ACCESS_MASK = 3;
  public static final int CREATE = 0x40;
  public static final int EXCLUSIVE = 0x80;
  public static final int TRUNCATE = 0x200;
  public static final int APPEND = 0x400;
  public static final int NON_BLOCKING = 0x800;
  public static final int DIRECT = ARM ? 0x10000 : 0x4000;
  public static final int DIRECTORY = ARM ? 0x4000 : 0x10000;
  public static final int NO_FOLLOW = ARM ? 0x8000 : 0x20000;
  public static final int CLOSE_ON_EXEC = 0x80000;
  public static final int PATH_ONLY = 0x200000;
  public static final int UNNAMED = 0x400000;

  public static final int AT_NO_FOLLOW = 0x100;
  public static final int AT_FOLLOW = 0x400;

  public static final int LOCK_EXCLUSIVE = 2;
  public static final int LOCK_NON_BLOCKING = 4;
  public static final int LOCK_RELEASE = 8;

  /** The type of a range's lock that releases it. */
  public static final int RANGE_RELEASE = 2;

  private FileFlags() {}
}
