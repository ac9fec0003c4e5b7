package org.fujizuka.mpi.internal.gates;

import static java.util.Objects.requireNonNull;

import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.transport.Mismatch;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** Uses the gates as often as a value needs, and replaces it with the result. */
final class GateOperations implements Pipeline {
  private final GateNetwork network;
  private final GateCall call;
  private final Buffer value;
  private final long bytesAtOnce;

  /** The offset of the part that the gates have, or get next. */
  private long at;

  private @Nullable Operation output;
  private boolean hasContents = true;

  GateOperations(GateNetwork network, GateCall call, Collective collective, Buffer value) {
    this.network = network;
    this.call = call;
    this.value = value;
    bytesAtOnce = GateEligibility.bytesAtOnce(call, collective);
  }

  @Override
  public Team.@Nullable Transfer advance() {
    if (output != null) {
      takeResult(((PeerMessage.GateOutput) requireNonNull(output.answer())).result());
      at += bytesAtOnce;
    }
    output = at == 0 || at < value.bytes() ? giveInput() : null;
    return output;
  }

  /** Leaves the buffer as it is if any rank has given only a size. */
  void copyResultTo(Buffer data) {
    if (hasContents) {
      Packing.copy(value, data);
    }
  }

  private Buffer part() {
    return value.slice(at, Math.min(bytesAtOnce, value.bytes() - at));
  }

  private Operation giveInput() {
    Endpoint endpoint = call.process().endpoint();
    Buffer part = part();
    Operation answer = Operation.waitingFor(Stuck.Need.COLLECTIVE, call.context(), Comm.ANY_SOURCE);
    endpoint.spend(call.process().launch().machine().gates().operationPs());
    endpoint.tellGate(
        new GateMessage.Input(
            call.communicatorId(),
            endpoint.index(),
            call.process().transport().operationIds().register(answer),
            new GateMessage.Operand(
                endpoint.rank(),
                call.call(),
                ((Predefined) call.operator()).name(),
                ((Basic) call.type()).name(),
                part.bytes() == 0 ? null : Packing.read(part),
                null),
            network.takeWiring(call),
            endpoint.stamp()));
    return answer;
  }

  private void takeResult(GateMessage.Operand result) {
    requireAgreement(result);
    hasContents &= result.data() != null;
    Packing.write(part(), result.data());
  }

  private void requireAgreement(GateMessage.Operand result) {
    GateMessage.Mismatch mismatch =
        call.call().agreesWith(result.call())
            ? result.mismatch()
            : new GateMessage.Mismatch(result.rank(), result.call());
    if (mismatch != null) {
      call.process()
          .abort(
              1,
              Mismatch.describe(
                  call.process().endpoint(), call.call(), mismatch.rank(), mismatch.call()));
    }
  }
}
