package org.fujizuka.runtime.hosts;

/** A worker or a connection has failed, so a retry on the remaining workers may succeed. */
public final class WorkerLost extends HostFailure {
  public WorkerLost(String message) {
    super(message);
  }
}
