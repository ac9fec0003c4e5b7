package org.fujizuka.actors;

import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.recording.Recording;

/**
 * All that the partitions of one {@code mpiexec} share. Nothing in it changes.
 *
 * @param startPs the job's time when the launch is sent to the nodes
 * @param processes makes what runs in a rank actor
 * @param gateLogic what a barrier gate does with two operands, the lower ranks' first
 */
public record LaunchPlan(
    JobResources booking,
    Placement placement,
    Routes routes,
    long startPs,
    Function<RankContext, RankProcess> processes,
    StorageSystem storage,
    Recording recording,
    BinaryOperator<GateMessage.Operand> gateLogic) {

  /** A node's actors are numbered by slot: the node itself, its TNIs, then its ranks. */
  static final int NODE_SLOT = 0;

  /** All of a node's gates share this slot, and are told apart by their network. */
  static final int GATE_SLOT = 0xffff;

  /** The servers that a node hosts have the slots above this one. Its own client is the node. */
  static final int SERVER_SLOTS = 0xf000;

  static int serverSlot(int number) {
    return number == Server.CLIENT ? NODE_SLOT : SERVER_SLOTS + number;
  }

  /** When the nodes hear of the launch. */
  long beginPs() {
    return startPs + booking.machine().startPs();
  }

  static int receiverSlot(TniMessage.Put put) {
    return put.tni() == TniMessage.Put.TO_GATE ? GATE_SLOT : tniSlot(put.tni());
  }

  static int tniSlot(int tni) {
    return 1 + tni;
  }

  int rankSlot(int index) {
    return 1 + network().tnis() + index;
  }

  Network network() {
    return booking.machine().network();
  }
}
