package org.fujizuka.mpi.internal.gates;

import org.fujizuka.config.mca.Mca.Parameter;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.exchange.DoublingBarrier;
import org.fujizuka.mpi.internal.collective.reduction.DoublingAllreduce;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.process.LaunchContext;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** A communicator's barrier gates as one rank sees them, or the reason why it has none. */
public final class GateNetwork {
  /** For a communicator whose lack of gates needs no warning. */
  public static final GateNetwork NONE = unavailable(Notice.Kind.UNFIT_FOR_GATES, "");

  public static final GateNetwork MERGED =
      unavailable(
          Notice.Kind.UNFIT_FOR_GATES,
          "its communicator comes from MPI_Intercomm_merge. Duplicate that, and use the copy.");

  private static final GateNetwork TOO_FEW_NODES =
      unavailable(
          Notice.Kind.UNFIT_FOR_GATES,
          "its communicator spans too few nodes. Spread it over more, or have a few ranks on each"
              + " under the default coll_tbi_intra_node_reduction.");
  private static final GateNetwork TOO_MANY_RELAYS =
      unavailable(
          Notice.Kind.GATES_RAN_OUT,
          "its ranks on a node need more relay gates than a TNI has. Put fewer on a node, or on 4"
              + " nodes or more set coll_tbi_intra_node_reduction=2.");
  private static final GateNetwork RAN_OUT =
      unavailable(
          Notice.Kind.GATES_RAN_OUT,
          "none were free when its communicator was made. Free other communicators or windows"
              + " first, make this one earlier, or set coll_tbi_intra_node_reduction=2.");

  /** The values of {@code coll_tbi_intra_node_reduction}. */
  private static final int SOFTWARE = 2;

  private static final int TREE = 3;

  private final boolean open;

  /** Whether this is the communicator's first rank on its node, which talks to the node. */
  private final boolean leadsNode;

  // The warning for a call that could have used the gates, if there are none.
  private final Notice.Kind kind;
  private final String reason;

  private boolean wired;

  private GateNetwork(boolean open, boolean leadsNode, Notice.Kind kind, String reason) {
    this.open = open;
    this.leadsNode = leadsNode;
    this.kind = kind;
    this.reason = reason;
  }

  private static GateNetwork unavailable(Notice.Kind kind, String reason) {
    return new GateNetwork(false, false, kind, reason);
  }

  /** Reserves the gates of {@code MPI_COMM_WORLD}. All are free then, so it waits for no answer. */
  public static GateNetwork ofWorld(MpiProcess process, long communicatorId, Members members) {
    GateNetwork network = wanted(process, members);
    if (network.leadsNode) {
      process
          .endpoint()
          .tellNode(new NodeMessage.ReserveGates(communicatorId, relays(process, members), 0, -1));
    }
    return network;
  }

  /**
   * Reserves the gates of a new communicator, which gets them only if each of its nodes has some
   * free. It is collective.
   */
  public static GateNetwork reserve(GateCall call) {
    MpiProcess process = call.process();
    Endpoint endpoint = process.endpoint();
    GateNetwork network = wanted(process, call.members());
    boolean granted = true;
    if (network.leadsNode) {

      Operation request =
          Operation.waitingFor(Stuck.Need.COLLECTIVE, call.context(), Comm.ANY_SOURCE);
      endpoint.tellNode(
          new NodeMessage.ReserveGates(
              call.communicatorId(),
              relays(process, call.members()),
              endpoint.index(),
              process.transport().operationIds().register(request)));
      call.await(request);
      granted = request.answer() instanceof PeerMessage.Answer answer && answer.granted();
    }
    if (call.allHoldInSoftware(granted)) {
      return network;
    }
    network.release(endpoint, call.communicatorId());
    return RAN_OUT;
  }

  private static GateNetwork wanted(MpiProcess process, Members members) {
    LaunchContext launch = process.launch();
    Gates gates = launch.machine().gates();
    if (!launch.mca().allowsGates()
        || gates.inputGates() == 0
        || members.size() < gates.leastMembers()) {
      return NONE;
    }
    Footprint footprint = members.footprint();
    if (footprint.nodes() < gates.leastMembers()
        && (mode(process) == SOFTWARE || footprint.leastPerNode() < 2)) {
      return TOO_FEW_NODES;
    }
    return relays(process, members) > gates.relayGates()
        ? TOO_MANY_RELAYS
        : new GateNetwork(
            true,
            footprint.indexOnNode(members.rankOf(process.rank())) == 0,
            Notice.Kind.UNFIT_FOR_GATES,
            "");
  }

  private static int mode(MpiProcess process) {
    return process.launch().mca().get(Parameter.COLL_TBI_INTRA_NODE_REDUCTION);
  }

  private static int log2(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
  }

  private static int relays(MpiProcess process, Members members) {
    int between = log2(members.footprint().nodes());
    int perNode = members.footprint().mostPerNode();
    return switch (mode(process)) {
      case SOFTWARE -> between;
      case TREE -> between + 3 * perNode - 3;
      default -> (between + log2(perNode)) * perNode;
    };
  }

  public boolean isOpen() {
    return open;
  }

  public void release(Endpoint endpoint, long communicatorId) {
    if (leadsNode) {
      endpoint.tellNode(new NodeMessage.ReleaseGates(communicatorId));
    }
  }

  /** Whether a call runs on the gates. A call that narrowly misses them gets a warning. */
  public boolean takes(GateCall call, Collective collective, Buffer data) {
    if (!call.isBlocking() || (!open && reason.isEmpty())) {
      return false;
    }
    GateEligibility fit = GateEligibility.of(call, collective, data);
    if (fit.fits() && !open) {
      GateEligibility.warn(call, kind, reason);
    } else if (open) {
      fit.warnIfNear(call);
    }
    return fit.fits() && open;
  }

  /** Begins a call on the gates. It blocks only if the ranks of a node combine in software. */
  public Pipeline start(GateCall call, Collective collective, Operands operands) {
    Buffer data = operands.data();
    boolean receives = collective == Collective.BCAST && call.rank() != operands.root();
    Buffer value = receives ? Packing.allocate(data.bytes(), true) : Packing.packed(data);
    call.process().endpoint().spend(call.process().launch().machine().gates().callPs());
    GateOperations operations = new GateOperations(this, call, collective, value);
    if (mode(call.process()) == SOFTWARE) {
      runThroughLeader(call, operations, value);
      operations.copyResultTo(data);
      return Pipeline.ended();
    }
    return operations.then(() -> operations.copyResultTo(data));
  }

  private static void runThroughLeader(GateCall call, GateOperations operations, Buffer value) {
    Team node =
        call.reducingAmong(call.process().launch().table().onNodeOf(call.members(), call.rank()));
    node.complete(new DoublingAllreduce(node, Operands.of(value, 0)));
    if (node.rank() == 0) {
      call.complete(operations);
    }
    if (value.bytes() == 0) {
      node.complete(new DoublingBarrier(node, Operands.NONE));
    } else {
      TreeBcast.binomial(node, Operands.of(value, 0));
    }
  }

  /** The wiring that a node's gates need with their first input, and null afterwards. */
  GateMessage.@Nullable Wiring takeWiring(GateCall call) {
    boolean isFirst = !wired && leadsNode;
    wired = true;
    return isFirst ? wiring(call) : null;
  }

  private static GateMessage.Wiring wiring(GateCall call) {
    int node = call.footprint().nodeOf(call.rank());
    int inputs = mode(call.process()) == SOFTWARE ? 1 : call.footprint().ranksOn(node);
    return new GateMessage.Wiring(
        inputs,
        log2(inputs),
        mode(call.process()) == TREE ? log2(inputs) : 0,
        GateLogic.relays(call.footprint(), node));
  }
}
