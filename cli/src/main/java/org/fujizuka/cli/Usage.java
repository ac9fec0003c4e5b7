package org.fujizuka.cli;

import java.util.function.Supplier;
import org.fujizuka.config.input.BadInput;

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
      throw e.getCause() instanceof BadInput refusal
          ? refusal
          : new Usage(String.valueOf(e.getMessage()));
    }
  }
}
