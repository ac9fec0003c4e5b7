package org.fujizuka.tools.internal;

import java.util.function.Supplier;
import org.fujizuka.config.input.BadInput;

/**
 * Keeps the internal {@link BadInput} out of the tools' API. It leaves as the cause of an {@link
 * IllegalArgumentException}, by which the command line tells it from a mistake in the options.
 */
public final class Refusals {
  private Refusals() {}

  public static <T> T asIllegalArgument(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadInput refusal) {
      throw new IllegalArgumentException(refusal.getMessage(), refusal);
    }
  }

  public static void asIllegalArgument(Runnable work) {
    try {
      work.run();
    } catch (BadInput refusal) {
      throw new IllegalArgumentException(refusal.getMessage(), refusal);
    }
  }
}
