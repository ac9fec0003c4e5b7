package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Tree;
import org.fujizuka.mpi.internal.collective.reduction.TreeReduce;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a condition holds on all ranks of a call. No rank returns before all have
 * called.
 */
public final class Agreement {
  private Agreement() {}

  /** Uses the barrier gates if the call may. */
  public static boolean allHold(Invocation call, boolean condition) {
    byte[] fails = failure(condition);
    call.complete(combining(call, fails));
    return fails[0] == 0;
  }

  static boolean allHoldInSoftware(Invocation call, boolean condition) {
    byte[] fails = failure(condition);
    call.complete(inSoftware(call, fails));
    return fails[0] == 0;
  }

  /** Finds out whether every rank's types are predefined, which the call then knows. */
  static Pipeline onTypes(Invocation call) {
    byte[] fails = failure(call.hasOwnTypesPredefined());
    return combining(call, fails).then(() -> call.allPredefined = fails[0] == 0);
  }

  private static byte[] failure(boolean condition) {
    return new byte[] {(byte) (condition ? 0 : 1)};
  }

  private static Pipeline combining(Invocation call, byte[] bits) {
    Pipeline onGates = onGates(call, bits);
    return onGates == null ? inSoftware(call, bits) : onGates;
  }

  /** Sets each bit that any rank has set. Returns null if the call may not use the gates. */
  static @Nullable Pipeline onGates(Invocation call, byte[] bits) {
    return call.isBlocking() && call.comm.gates().isOpen()
        ? call.comm
            .gates()
            .start(call.among(call.members), Collective.ALLREDUCE, Operands.of(Buffer.of(bits), 0))
        : null;
  }

  private static Pipeline inSoftware(Invocation call, byte[] bits) {
    return TreeReduce.up(Tree::inOrderBinomial)
        .then(TreeBcast.down(Tree::binomial))
        .start(call.among(call.members), Operands.of(Buffer.of(bits), 0));
  }
}
