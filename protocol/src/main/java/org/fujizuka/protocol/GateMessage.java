package org.fujizuka.protocol;

import java.util.List;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.recording.Stamp;
import org.jspecify.annotations.Nullable;

/** What a barrier gate receives. {@code network} names the gates of one communicator. */
public sealed interface GateMessage extends Message {
  long network();

  /**
   * What the gates pass on and reduce.
   *
   * @param operation with {@code type}, what a gate does to two operands' data
   * @param mismatch set if another rank's call disagrees with this one
   */
  record Operand(
      int rank,
      CollectiveCall call,
      String operation,
      String type,
      byte @Nullable [] data,
      @Nullable Mismatch mismatch) {}

  /** A rank whose call disagrees, and that call. */
  record Mismatch(int rank, CollectiveCall call) {}

  /**
   * How a node's gates are configured.
   *
   * @param inputs the ranks of the node that take part
   * @param stagesIn the gates that their operands pass before they leave the node
   * @param stagesOut the gates that the result passes on its way to them
   * @param relays the gates between nodes, in order
   */
  record Wiring(int inputs, int stagesIn, int stagesOut, List<Relay> relays) {}

  /** One gate between nodes. Both ends of a signal know it by the same {@code number}. */
  record Relay(int number, int partnerNode, Role role) {}

  /** What a relay gate does with its partner. */
  enum Role {
    SEND,
    /** Waits for the partner's operand, and combines it. */
    ABSORB,
    /** Waits for the partner's operand, which is the result so far. */
    ADOPT,
    EXCHANGE
  }

  /**
   * From a rank. In the first round, the input of the node's first rank carries the wiring. The
   * stamp is null unless the launch is recorded.
   */
  record Input(
      long network,
      int rankIndex,
      int ticket,
      Operand operand,
      @Nullable Wiring wiring,
      @Nullable Stamp stamp)
      implements GateMessage {}

  /** From another node's gate, which may be one round ahead. */
  record Signal(long network, boolean oddRound, int relay, Operand operand, @Nullable Stamp stamp)
      implements GateMessage {}

  /** For the gates that programs have allocated on one TNI. */
  record Virtual(long network, VbgMessage body) implements GateMessage {}

  /** From the node: the communicator has been freed. */
  record Close(long network) implements GateMessage {}
}
