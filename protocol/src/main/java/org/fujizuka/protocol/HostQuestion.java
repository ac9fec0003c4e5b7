package org.fujizuka.protocol;

import org.fujizuka.config.Area;

/** About the submitter's disk, which holds what FEFS held when the launch began. */
public record HostQuestion(Kind kind, Area area, int node, String path, long offset, int length) {
  /** What is asked. */
  public enum Kind {
    STAT,
    LIST,
    READ,
    /** The path with no symbolic link in it, as the one name. */
    RESOLVE
  }
}
