package org.fujizuka.runtime.result;

import java.util.Comparator;

/** A call of the program, with its source line as {@code name:line}, or an empty text. */
public record CallLine(String name, String line) {
  public static final Comparator<CallLine> ORDER =
      Comparator.comparing(CallLine::name).thenComparing(CallLine::line);

  @Override
  public String toString() {
    return line.isEmpty() ? name : name + " at " + line;
  }
}
