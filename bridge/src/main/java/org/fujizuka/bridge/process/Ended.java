package org.fujizuka.bridge.process;

/** The process has ended where an answer was awaited. */
public final class Ended extends RuntimeException {
  private final Child.End end;

  Ended(Child.End end) {
    super(null, null, false, false);
    this.end = end;
  }

  public Child.End end() {
    return end;
  }
}
