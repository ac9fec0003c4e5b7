package org.fujizuka.bridge.process;

/** A rank's process could not be started. The message says why, and what to do. */
public final class StartFailure extends RuntimeException {
  StartFailure(String message) {
    super(message, null, false, false);
  }
}
