package org.fujizuka.bridge.rank;

import org.fujizuka.mpi.internal.RankServices;

/** Ends the job at once. Its message follows the rank's name in a sentence. */
public final class JobAbort extends RuntimeException {
  private final int status;

  JobAbort(int status, String cause) {
    super(cause, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }

  /** What the launcher says of a rank that gives up. */
  public static String aborted(RankServices services) {
    return "[WARN] PLE 0608 plexec The process was aborted.(rank="
        + services.rank()
        + ")(nid="
        + services.nodeId()
        + ")";
  }
}
