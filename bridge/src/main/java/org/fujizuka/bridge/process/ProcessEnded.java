package org.fujizuka.bridge.process;

/** Thrown when a process ends while its rank waits for its next call. */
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
