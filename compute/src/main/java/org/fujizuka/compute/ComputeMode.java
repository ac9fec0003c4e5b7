package org.fujizuka.compute;

import java.util.Locale;

/** How the computation of a C, C++ or Fortran program is timed. */
public enum ComputeMode {
  /** The program counts its work, and the processor model times it. */
  MODEL,
  /** Only declared computation takes time. */
  NONE,
  /** The host's processor time is multiplied by a factor. */
  MEASURED;

  /** The mode as {@code --compute} and the result spell it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
