package org.fujizuka.mpi.internal.collective.tofu;

import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;

/** The axes along which a Tofu algorithm sees its nodes. */
public enum Axes {
  /** The job's X, Y and Z, for a "3d" algorithm. */
  LOGICAL,
  /**
   * The machine's own six, for a "6d" algorithm, or the job's if the nodes fill no box on those.
   */
  PHYSICAL;

  Box box(Footprint nodes) {
    return nodes.physical().filter(_ -> this == PHYSICAL).or(nodes::logical).orElseThrow();
  }
}
