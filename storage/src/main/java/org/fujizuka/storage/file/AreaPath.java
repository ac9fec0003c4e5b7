package org.fujizuka.storage.file;

import org.fujizuka.config.storage.Area;

/**
 * A file's area, and its path from that area's root. The root of the cached area is the job's
 * directory, so no result depends on where that lies on the host.
 */
public record AreaPath(Area area, String path) {
  /** The subdirectory of the job's directory that stands for {@code /2ndfs}. */
  public static final String DIRECT_DIRECTORY = "2ndfs";

  /** Returns a path without its last name. */
  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Whether this may be a group's directory on Fugaku, which a job can use without creating it. */
  public boolean isGroupDirectory() {
    return (area == Area.DIRECT && !path.contains("/"))
        || (area == Area.CACHE && path.matches("vol\\d{4}(/[^/]+){0,2}"));
  }

  /** Returns the path as a job would write it. */
  @Override
  public String toString() {
    return switch (area) {
          case LOCAL -> "/local/";
          case SHARED -> "/share/";
          case DIRECT -> "/" + DIRECT_DIRECTORY + "/";
          case CACHE -> "";
        }
        + path;
  }
}
