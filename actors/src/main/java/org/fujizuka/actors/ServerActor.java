package org.fujizuka.actors;

import java.util.HashMap;
import java.util.Map;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.StorageMessage;

/**
 * An SIO, a GIO or a FEFS server. Each launch has its own files there, and all wait in the same
 * queues.
 */
final class ServerActor extends ModelActor {
  private final int number;
  private final Map<String, long[]> queues = new HashMap<>(4);

  ServerActor(Partition partition, int number) {
    super(partition);
    this.number = number;
  }

  @Override
  void onMessage(Message message) {
    partition.servers().at(number, queues).receive((StorageMessage) message);
  }
}
