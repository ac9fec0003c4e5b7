package org.fujizuka.bridge.rank;

import org.fujizuka.mpi.internal.library.RankServices;

/** Ends the job at once. The message continues a sentence that starts with the rank's name. */
public final class JobAbort extends RuntimeException {
  private final int status;

  JobAbort(int status, String cause) {
    super(cause, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }

  /** Returns the warning that Fugaku's launcher prints when a rank aborts. */
  public static String aborted(RankServices services) {
    return "[WARN] PLE 0608 plexec The process was aborted.(rank="
        + services.rank()
        + ")(nid="
        + services.nodeId()
        + ")";
  }
}
