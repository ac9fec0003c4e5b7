package org.fujizuka.tools.validate;

import java.util.Locale;

/** The kinds of measurement, whose errors are reported apart. */
public enum Suite {
  MPI,
  STORAGE,
  START_UP,
  APPLICATIONS;

  static Suite of(String benchmark) {
    return switch (benchmark) {
      case "ior", "mdtest" -> STORAGE;
      case "start-up" -> START_UP;
      case "seism3d", "acp" -> APPLICATIONS;
      default -> MPI;
    };
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
