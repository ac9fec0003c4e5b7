package org.fujizuka.runtime.output;

import java.util.function.Supplier;
import org.fujizuka.config.input.BadInput;

/** A mistake in a command line, or in an argument of the API. */
public final class BadUsage extends IllegalArgumentException {
  public BadUsage(String message) {
    super(message);
  }

  /** Makes a value from options, whose checks throw {@link IllegalArgumentException}. */
  public static <T> T checked(Supplier<T> make) {
    try {
      return make.get();
    } catch (IllegalArgumentException e) {
      throw e.getCause() instanceof BadInput refusal
          ? refusal
          : new BadUsage(String.valueOf(e.getMessage()));
    }
  }
}
