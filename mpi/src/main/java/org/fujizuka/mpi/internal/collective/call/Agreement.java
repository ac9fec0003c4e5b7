package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.reduction.TreeReduce;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;

/**
 * Finds out whether a condition holds on all ranks of a call. No rank returns before all have
 * called.
 */
public final class Agreement {
  private Agreement() {}

  /** Uses the barrier gates if the call may. */
  public static boolean allHold(Invocation call, boolean condition) {
    byte[] fails = {(byte) (condition ? 0 : 1)};
    return combineOnGates(call, fails) ? fails[0] == 0 : allHoldInSoftware(call, condition);
  }

  /** Sets each bit that any rank has set. Returns false if the call may not use the gates. */
  static boolean combineOnGates(Invocation call, byte[] bits) {
    if (!call.isBlocking() || !call.comm.gates().isOpen()) {
      return false;
    }
    Invocation step = call.among(call.members);
    step.complete(
        call.comm.gates().start(step, Collective.ALLREDUCE, Operands.of(Buffer.of(bits), 0)));
    return true;
  }

  static boolean allHoldInSoftware(Invocation call, boolean condition) {
    byte[] fails = {(byte) (condition ? 0 : 1)};
    Invocation step = call.among(call.members);
    TreeReduce.binomial(step, Operands.of(Buffer.of(fails), 0));
    TreeBcast.binomial(step, Operands.of(Buffer.of(fails), 0));
    return fails[0] == 0;
  }
}
