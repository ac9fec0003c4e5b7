package org.fujizuka.actors.network;

import org.fujizuka.actors.launch.PartitionContext;
import org.fujizuka.kernel.Event;
import org.fujizuka.kernel.Timeline;
import org.fujizuka.kernel.pekko.ModelActor;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.TniMessage;
import org.jspecify.annotations.Nullable;

/**
 * The behaviour of a Tofu network interface's actor, which serves all launches. A partition's TNIs
 * of one number share it, and each has its state in the arrays of the two engines.
 */
public final class TniActor extends ModelActor<Message> {
  private final Timeline timeline;
  private final Links links;
  private final SendingEngines sending;
  private final ReceivingEngines receiving;

  public TniActor(PartitionContext context, Links links, int number) {
    timeline = context.timeline();
    this.links = links;
    sending = new SendingEngines(context, links, number);
    receiving = new ReceivingEngines(context, links, number);
  }

  /** Reads what a coming delivery will need. The result is arbitrary. */
  public int prefetch(long target, @Nullable Object message) {
    int node = Event.node(target);
    if (!(message instanceof TniMessage.Put put)) {
      return 0;
    } else if (put.node() != node) {
      links.noteFirstLink(target, put);
    }
    return (put.isStorage() ? 1 : 0) + sending.prefetch(node) + receiving.prefetch(node);
  }

  @Override
  protected void onMessage(Message message) {
    if (message instanceof TniMessage.Put put && put.node() == timeline.node()) {
      receiving.receive(put);
    } else if (message instanceof TniMessage.Put put) {
      sending.send(put);
    } else if (message instanceof TniMessage.Boundary boundary) {
      receiving.receive(boundary);
    } else if (message instanceof TniMessage.Order order) {
      sending.carryOut(order);
    } else if (message instanceof TniMessage.Hold hold) {
      sending.hold(hold);
    } else if ((TniMessage.TrainDue) message == TniMessage.TrainDue.SENDING) {
      sending.trainDue();
    } else {
      receiving.trainDue();
    }
  }
}
