package org.fujizuka.runtime.hosts;

/** A fault after which the workers that remain may do better. */
public final class WorkerLost extends HostFailure {
  public WorkerLost(String message) {
    super(message);
  }
}
