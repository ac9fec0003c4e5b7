package org.fujizuka.cli;

import java.util.function.Supplier;

/** A mistake on the command line. */
final class Usage extends RuntimeException {
  Usage(String message) {
    super(message, null, false, false);
  }

  /** Makes a value from options, whose checks throw {@link IllegalArgumentException}. */
  static <T> T checked(Supplier<T> make) {
    try {
      return make.get();
    } catch (IllegalArgumentException e) {
      throw new Usage(String.valueOf(e.getMessage()));
    }
  }
}
