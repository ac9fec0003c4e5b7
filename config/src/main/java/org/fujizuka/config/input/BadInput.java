package org.fujizuka.config.input;

import static java.util.Objects.requireNonNull;

/**
 * Input that cannot be used. The message names the cause and the remedy, and is all a user sees.
 */
public final class BadInput extends RuntimeException {
  private final int line;

  public BadInput(String message) {
    this(0, message);
  }

  public BadInput(int line, String message) {
    super(message, null, false, false);
    this.line = line;
  }

  /** The line of the job script, or 0 when the cause is elsewhere. */
  public int line() {
    return line;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
