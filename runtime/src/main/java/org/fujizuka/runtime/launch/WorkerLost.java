package org.fujizuka.runtime.launch;

/** A fault after which the workers that remain may do better. */
public final class WorkerLost extends HostFailure {
  public WorkerLost(String message) {
    super(message);
  }
}
