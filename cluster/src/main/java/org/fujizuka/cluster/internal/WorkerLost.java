package org.fujizuka.cluster.internal;

import org.fujizuka.cluster.ClusterException;

/** A fault after which the workers that remain may do better. */
public final class WorkerLost extends ClusterException {
  public WorkerLost(String message) {
    super(message);
  }
}
