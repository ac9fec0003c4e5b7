package org.fujizuka.mpi.internal.gates;

import java.util.Locale;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mca.Mca.Parameter;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.protocol.result.Notice;

/**
 * Whether the barrier gates can take a call's operation, type and size.
 *
 * @param obstacle why they cannot, whatever the size, with the remedy; or empty
 */
record GateEligibility(long bytes, long mostBytes, String obstacle) {
  static GateEligibility of(GateCall call, Collective collective, Buffer data) {
    Mca mca = call.process().launch().mca();
    long once = bytesAtOnce(call, collective);
    String obstacle =
        switch (collective) {
          case BARRIER -> "";
          case BCAST ->
              mca.isOn(Parameter.COLL_TBI_USE_ON_BCAST)
                  ? ""
                  : "coll_tbi_use_on_bcast is 0. Set it to 1 if all ranks pass the same type.";
          default ->
              once == 0
                  ? "they cannot do that operation on that type. If the call is frequent, see"
                      + " whether a sum, a maximum or a minimum of a predefined type would do."
                  : obstacleToReduction(call, mca);
        };
    return new GateEligibility(
        data.bytes(),
        (once == 0 ? call.process().launch().machine().gates().operandBytes() : once)
            * mca.get(Parameter.COLL_TBI_REPEAT_MAX),
        obstacle);
  }

  private static String obstacleToReduction(GateCall call, Mca mca) {
    if (mca.isOn(Parameter.COLL_BASE_REDUCE_COMMUTE_SAFE)) {
      return "coll_base_reduce_commute_safe is 1. Set it to 0 if the order of the operands does not"
          + " matter.";
    }
    boolean extreme = call.operator() == Predefined.MAX || call.operator() == Predefined.MIN;
    return extreme
            && ((Basic) call.type()).kind() == Basic.Kind.FLOATING
            && !mca.isOn(Parameter.COLL_TBI_USE_ON_MAX_MIN)
        ? "coll_tbi_use_on_max_min is 0. Set it to 1."
        : "";
  }

  /** The bytes that one use of the gates can take, or 0 if they cannot do the operation. */
  static long bytesAtOnce(GateCall call, Collective collective) {
    Gates gates = call.process().launch().machine().gates();
    if (collective == Collective.BARRIER || collective == Collective.BCAST) {
      return gates.operandBytes();
    }
    return call.operator() instanceof Predefined operation && call.type() instanceof Basic type
        ? gates.mostElements(
                operation.name(), type.kind().name().toLowerCase(Locale.ROOT), type.size())
            * type.size()
        : 0;
  }

  boolean fits() {
    return bytes <= mostBytes && obstacle.isEmpty();
  }

  void warnIfNear(GateCall call) {
    if (bytes <= mostBytes && !obstacle.isEmpty()) {
      warn(call, Notice.Kind.UNFIT_FOR_GATES, obstacle);
    } else if (bytes > mostBytes && bytes <= 2 * mostBytes && obstacle.isEmpty()) {
      int repeats = call.process().launch().mca().get(Parameter.COLL_TBI_REPEAT_MAX);
      warn(
          call,
          Notice.Kind.TOO_LARGE_FOR_GATES,
          "they take "
              + mostBytes
              + " of its "
              + bytes
              + " bytes. Split it in two, or set coll_tbi_repeat_max="
              + Math.ceilDiv(bytes * repeats, mostBytes)
              + ".");
    }
  }

  static void warn(GateCall call, Notice.Kind kind, String reason) {
    call.process()
        .endpoint()
        .notice(
            kind, () -> call.call() + " missed the barrier gates and ran in software: " + reason);
  }
}
