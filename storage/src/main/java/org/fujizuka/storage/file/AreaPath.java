package org.fujizuka.storage.file;

import org.fujizuka.config.storage.Area;

/**
 * A file's area, and its path from that area's top. The cache area's top is the job's directory, so
 * no result depends on where that is.
 */
public record AreaPath(Area area, String path) {
  /** The directory in the job's that stands for {@code /2ndfs}. */
  public static final String SECOND = "2ndfs";

  /** All of a path but its last name. */
  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Whether Fugaku may have it as a group's directory, which a job can use without making it. */
  public boolean isStanding() {
    return (area == Area.DIRECT && !path.contains("/"))
        || (area == Area.CACHE && path.matches("vol\\d{4}(/[^/]+){0,2}"));
  }

  /** As a job would write it. */
  @Override
  public String toString() {
    return switch (area) {
          case LOCAL -> "/local/";
          case SHARED -> "/share/";
          case DIRECT -> "/" + SECOND + "/";
          case CACHE -> "";
        }
        + path;
  }
}
