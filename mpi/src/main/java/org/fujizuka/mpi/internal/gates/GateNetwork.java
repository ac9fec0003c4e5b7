package org.fujizuka.mpi.internal.gates;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.fujizuka.config.mca.Mca.Parameter;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.exchange.DoublingBarrier;
import org.fujizuka.mpi.internal.collective.reduction.DoublingAllreduce;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.library.Library;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.transport.Mismatch;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** A communicator's barrier gates as one rank sees them, or the reason why it has none. */
public final class GateNetwork {
  /** For a communicator that no one would expect to have gates. */
  public static final GateNetwork NONE = new GateNetwork(null, Notice.Kind.UNFIT_FOR_GATES, "");

  public static final GateNetwork MERGED =
      new GateNetwork(
          null,
          Notice.Kind.UNFIT_FOR_GATES,
          "its communicator comes from MPI_Intercomm_merge. Duplicate that, and use the copy.");

  private static final GateNetwork TOO_FEW_NODES =
      new GateNetwork(
          null,
          Notice.Kind.UNFIT_FOR_GATES,
          "its communicator spans too few nodes. Spread it over more, or have a few ranks on each"
              + " under the default coll_tbi_intra_node_reduction.");
  private static final GateNetwork TOO_MANY_RELAYS =
      new GateNetwork(
          null,
          Notice.Kind.GATES_RAN_OUT,
          "its ranks on a node need more relay gates than a TNI has. Put fewer on a node, or on 4"
              + " nodes or more set coll_tbi_intra_node_reduction=2.");
  private static final GateNetwork RAN_OUT =
      new GateNetwork(
          null,
          Notice.Kind.GATES_RAN_OUT,
          "none were free when its communicator was made. Free other communicators or windows"
              + " first, make this one earlier, or set coll_tbi_intra_node_reduction=2.");

  /** The values of {@code coll_tbi_intra_node_reduction}. */
  private static final int SOFTWARE = 2;

  private static final int TREE = 3;

  private final @Nullable CommState seat;
  private final Notice.Kind kind;
  private final String reason;
  private boolean wired;

  private GateNetwork(@Nullable CommState seat, Notice.Kind kind, String reason) {
    this.seat = seat;
    this.kind = kind;
    this.reason = reason;
  }

  /** For {@code MPI_COMM_WORLD}, which finds every gate free and so needs no answer. */
  public static GateNetwork ofWorld(CommState seat) {
    GateNetwork network = wanted(seat);
    if (network.leadsNode()) {
      seat.process
          .endpoint()
          .tellNode(new NodeMessage.ReserveGates(seat.id(), relays(seat), 0, -1));
    }
    return network;
  }

  /** Collective on a new communicator, which gets gates only if each of its nodes has them. */
  public static GateNetwork reserve(CommState seat, Invocation call) {
    GateNetwork network = wanted(seat);
    boolean granted = true;
    if (network.leadsNode()) {
      Endpoint endpoint = seat.process.endpoint();
      Operation asking =
          Operation.waitingFor(Stuck.Need.COLLECTIVE, call.context(), Comm.ANY_SOURCE);
      endpoint.tellNode(
          new NodeMessage.ReserveGates(
              seat.id(),
              relays(seat),
              endpoint.index(),
              seat.process.transport().operationIds().register(asking)));
      call.await(asking);
      granted = asking.answer() instanceof PeerMessage.Answer answer && answer.granted();
    }
    if (Agreement.allHoldInSoftware(call, granted)) {
      return network;
    }
    network.release();
    return RAN_OUT;
  }

  private static GateNetwork wanted(CommState seat) {
    Library library = seat.process.launch();
    Gates gates = library.machine().gates();
    if (!library.mca().allowsGates()
        || gates.inputGates() == 0
        || seat.members.size() < gates.leastMembers()) {
      return NONE;
    }
    Footprint footprint = seat.members.footprint();
    if (footprint.nodes() < gates.leastMembers()
        && (mode(seat) == SOFTWARE || footprint.leastPerNode() < 2)) {
      return TOO_FEW_NODES;
    }
    return relays(seat) > gates.relayGates()
        ? TOO_MANY_RELAYS
        : new GateNetwork(seat, Notice.Kind.UNFIT_FOR_GATES, "");
  }

  private static int mode(CommState seat) {
    return seat.process.launch().mca().get(Parameter.COLL_TBI_INTRA_NODE_REDUCTION);
  }

  private static int log2(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
  }

  private static int relays(CommState seat) {
    int between = log2(seat.members.footprint().nodes());
    int perNode = seat.members.footprint().mostPerNode();
    return switch (mode(seat)) {
      case SOFTWARE -> between;
      case TREE -> between + 3 * perNode - 3;
      default -> (between + log2(perNode)) * perNode;
    };
  }

  public boolean isOpen() {
    return seat != null;
  }

  private boolean leadsNode() {
    return seat != null && seat.members.footprint().indexOnNode(seat.rank) == 0;
  }

  public void release() {
    if (seat != null && leadsNode()) {
      seat.process.endpoint().tellNode(new NodeMessage.ReleaseGates(seat.id()));
    }
  }

  /** Whether a call runs on the gates. One that just misses them gets a warning. */
  public boolean takes(Invocation call, Collective collective, Buffer data) {
    if (!call.isBlocking() || (seat == null && reason.isEmpty())) {
      return false;
    }
    GateEligibility fit = GateEligibility.of(call, collective, data);
    if (fit.fits() && seat == null) {
      GateEligibility.warn(call, kind, reason);
    } else if (seat != null) {
      fit.warnIfNear(call);
    }
    return fit.fits() && seat != null;
  }

  public void run(Invocation call, Collective collective, Operands operands) {
    Buffer data = operands.data();
    boolean listens = collective == Collective.BCAST && call.rank() != operands.root();
    Buffer value = listens ? Packing.allocate(data.bytes(), true) : Packing.packed(data);
    call.spend(call.process.launch().machine().gates().callPs());
    boolean known;
    if (mode(call.seat) == SOFTWARE) {
      Invocation node = call.among(ranksOfNode(call));
      node.reduceWith(call.operator(), call.type());
      DoublingAllreduce.run(node, Operands.of(value, 0));
      known = node.rank() > 0 || operate(call, collective, value);
      if (value.bytes() == 0) {
        DoublingBarrier.run(node, Operands.NONE);
      } else {
        TreeBcast.binomial(node, Operands.of(value, 0));
      }
    } else {
      known = operate(call, collective, value);
    }
    if (known) {
      Packing.copy(value, data);
    }
  }

  private static Members ranksOfNode(Invocation call) {
    Footprint footprint = call.footprint();
    int node = footprint.nodeOf(call.rank());
    return call.process
        .launch()
        .table()
        .of(
            IntStream.range(0, footprint.ranksOn(node))
                .map(index -> call.members.world(footprint.rankAt(node, index)))
                .toArray());
  }

  /** Uses the gates as often as the value needs. Returns whether the result has contents. */
  private boolean operate(Invocation call, Collective collective, Buffer value) {
    Endpoint endpoint = call.process.endpoint();
    long step = GateEligibility.bytesAtOnce(call, collective);
    boolean known = true;
    for (long at = 0; at == 0 || at < value.bytes(); at += step) {
      Buffer part = value.slice(at, Math.min(step, value.bytes() - at));
      Operation output =
          Operation.waitingFor(Stuck.Need.COLLECTIVE, call.context(), Comm.ANY_SOURCE);
      call.spend(call.process.launch().machine().gates().operationPs());
      endpoint.tellGate(
          new GateMessage.Input(
              call.seat.id(),
              endpoint.index(),
              call.process.transport().operationIds().register(output),
              new GateMessage.Operand(
                  endpoint.rank(),
                  call.call(),
                  ((Predefined) call.operator()).name(),
                  ((Basic) call.type()).name(),
                  part.bytes() == 0 ? null : Packing.read(part),
                  null),
              !wired && leadsNode() ? wiring(call) : null));
      wired = true;
      call.await(output);
      GateMessage.Operand result =
          ((PeerMessage.GateOutput) requireNonNull(output.answer())).result();
      requireAgreement(call, result);
      known &= result.data() != null;
      Packing.write(part, result.data());
    }
    return known;
  }

  private static void requireAgreement(Invocation call, GateMessage.Operand result) {
    if (!call.call().agreesWith(result.call())) {
      call.process.abort(1, Mismatch.describe(call.call(), result.rank(), result.call()));
    }
    GateMessage.Mismatch rival = result.mismatch();
    if (rival != null) {
      call.process.abort(1, Mismatch.describe(call.call(), rival.rank(), rival.call()));
    }
  }

  private static GateMessage.Wiring wiring(Invocation call) {
    int node = call.footprint().nodeOf(call.rank());
    int inputs = mode(call.seat) == SOFTWARE ? 1 : call.footprint().ranksOn(node);
    return new GateMessage.Wiring(
        inputs,
        log2(inputs),
        mode(call.seat) == TREE ? log2(inputs) : 0,
        GateLogic.relays(call.footprint(), node));
  }
}
