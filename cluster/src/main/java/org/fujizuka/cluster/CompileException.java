package org.fujizuka.cluster;

/** A command of {@link Compilers} has failed. The message has all that it printed. */
public final class CompileException extends RuntimeException {
  CompileException(String message) {
    super(message);
  }
}
