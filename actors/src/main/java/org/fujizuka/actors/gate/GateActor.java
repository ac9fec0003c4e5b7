package org.fujizuka.actors.gate;

import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.actors.network.Links;
import org.fujizuka.kernel.pekko.ModelActor;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.TniMessage;
import org.jspecify.annotations.Nullable;

/** The actor of one {@link Gate}. It belongs to one launch. */
public final class GateActor extends ModelActor<Message> {
  private final Gate gate;

  public GateActor(PartitionContext context, Links links, long network) {
    gate = new Gate(context, links, network);
  }

  /**
   * The message for a gate in what has reached a node's gate slot. A signal that met a busy link
   * comes as a head and a tail, and for the head this returns null.
   */
  public static @Nullable GateMessage unwrap(Message arrived) {
    Message body =
        switch (arrived) {
          case TniMessage.Boundary boundary -> boundary.put().body();
          case TniMessage.Put put -> put.body();
          default -> arrived;
        };
    return body instanceof GateMessage message ? message : null;
  }

  @Override
  protected void onMessage(Message message) {
    if (message instanceof GateMessage.Input input) {
      gate.receive(input);
    } else {
      gate.receive((GateMessage.Signal) message);
    }
  }
}
