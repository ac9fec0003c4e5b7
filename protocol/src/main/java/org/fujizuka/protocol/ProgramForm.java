package org.fujizuka.protocol;

import java.util.List;

/** A program in the form in which it travels. A worker fetches its classes as it needs them. */
public sealed interface ProgramForm {
  /** For an errand, which starts no rank. */
  record None() implements ProgramForm {}

  /** One that every worker has. */
  record Builtin(String name, List<String> arguments) implements ProgramForm {}

  /** A class with a {@code main}. */
  record MainClass(String name, List<String> arguments, boolean assertions)
      implements ProgramForm {}

  /** A scenario's program with all that it captures, in Java's serial form. */
  record Captured(byte[] bytes, boolean assertions) implements ProgramForm {}
}
