package org.fujizuka.bridge.process;

/** The process has ended where an answer was awaited. */
public final class ProcessEnded extends RuntimeException {
  private final ChildProcess.End end;

  ProcessEnded(ChildProcess.End end) {
    super(null, null, false, false);
    this.end = end;
  }

  public ChildProcess.End end() {
    return end;
  }
}
