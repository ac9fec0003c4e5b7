package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.reduction.TreeReduce;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;

/**
 * Lets the ranks of a call find out whether something holds on all of them. None returns before all
 * have asked.
 */
public final class Agreement {
  private Agreement() {}

  /** Through the gates where the call may use them. */
  public static boolean allHold(Invocation call, boolean holds) {
    if (!call.isBlocking() || !call.comm.gates().isOpen()) {
      return allHoldInSoftware(call, holds);
    }
    byte[] objection = {(byte) (holds ? 0 : 1)};
    call.comm
        .gates()
        .run(call.among(call.members), Collective.ALLREDUCE, Operands.of(Buffer.of(objection), 0));
    return objection[0] == 0;
  }

  public static boolean allHoldInSoftware(Invocation call, boolean holds) {
    byte[] objection = {(byte) (holds ? 0 : 1)};
    Invocation step = call.among(call.members);
    TreeReduce.binomial(step, Operands.of(Buffer.of(objection), 0));
    TreeBcast.binomial(step, Operands.of(Buffer.of(objection), 0));
    return objection[0] == 0;
  }
}
