package org.fujizuka.cli.validation;

import java.util.Locale;

/** The kinds of measurement, whose errors are reported apart. */
public enum Suite {
  MPI,
  STORAGE,
  START_UP;

  static Suite of(String benchmark) {
    return switch (benchmark) {
      case "ior", "mdtest" -> STORAGE;
      case "start-up" -> START_UP;
      default -> MPI;
    };
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
