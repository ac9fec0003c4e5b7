package org.fujizuka.mpi.internal.gates;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.fujizuka.mpi.internal.collective.Fold;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.GateMessage.Operand;
import org.fujizuka.protocol.GateMessage.Relay;
import org.fujizuka.protocol.GateMessage.Role;

/** How the library programs the barrier gates: their wiring, and how they combine operands. */
public final class GateLogic {
  /** The range of relay numbers for one axis. It is larger than any axis needs. */
  private static final int NUMBERS_PER_AXIS = 64;

  private GateLogic() {}

  public static Operand combine(Operand left, Operand right) {
    GateMessage.Mismatch mismatch =
        left.call().agreesWith(right.call())
            ? (left.mismatch() == null ? right.mismatch() : left.mismatch())
            : new GateMessage.Mismatch(right.rank(), right.call());
    byte[] result = null;
    byte[] from = left.data();
    byte[] to = right.data();
    if (mismatch == null && from != null && to != null && from.length == to.length) {
      result = to.clone();
      Predefined.valueOf(left.operation())
          .combine(
              MemorySegment.ofArray(from),
              MemorySegment.ofArray(result),
              result.length,
              Basic.valueOf(left.type()));
    }
    return result == null && mismatch == null && left.data() == null
        ? left
        : new Operand(left.rank(), left.call(), left.operation(), left.type(), result, mismatch);
  }

  /**
   * Wires a butterfly along each axis in turn, so that signals travel short distances. Where a
   * length is no power of two, the extra nodes pass their operand to a neighbour.
   */
  static List<Relay> relays(Footprint footprint, int node) {
    Box box = footprint.physical().orElseGet(footprint::line);
    List<Relay> relays = new ArrayList<>();
    for (int axis = 0; axis < box.axes(); axis++) {
      int along = axis;
      int here = box.coordinate(node, axis);
      int first = axis * NUMBERS_PER_AXIS;
      IntUnaryOperator at = there -> footprint.blockNode(box.moved(node, along, there - here));
      Fold fold = Fold.of(box.length(axis));
      if (fold.sitsOut(here)) {
        relays.add(new Relay(first, at.applyAsInt(here + 1), Role.SEND));
        relays.add(new Relay(first + 1, at.applyAsInt(here + 1), Role.ADOPT));
        continue;
      }
      if (fold.standsIn(here)) {
        relays.add(new Relay(first, at.applyAsInt(here - 1), Role.ABSORB));
      }
      for (int step = 0; 1 << step < fold.core(); step++) {
        relays.add(
            new Relay(
                first + 2 + step,
                at.applyAsInt(fold.member(fold.inCore(here) ^ (1 << step))),
                Role.EXCHANGE));
      }
      if (fold.standsIn(here)) {
        relays.add(new Relay(first + 1, at.applyAsInt(here - 1), Role.SEND));
      }
    }
    return List.copyOf(relays);
  }
}
