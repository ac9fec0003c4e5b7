package org.fujizuka.mpi.internal.endpoint;

import org.fujizuka.protocol.mpi.CallSite;

/** Finds where the ranks of a launch call the library. */
public interface CallSites {
  /** For a launch that has no programs yet. */
  CallSites UNKNOWN =
      new CallSites() {
        @Override
        public CallSite current(int rank, String call) {
          return CallSite.unknown(call);
        }

        @Override
        public String sourceLine(int rank, CallSite site) {
          return "";
        }
      };

  /** The call that a rank's program is in. */
  CallSite current(int rank, String call);

  /** The same for a launch's record, which uses up nothing that the naming of faults needs. */
  default CallSite recorded(int rank, String call, boolean onFile) {
    return current(rank, call);
  }

  /** A call's source line as {@code name:line}, or empty. The rank may be on another host. */
  String sourceLine(int rank, CallSite site);
}
