package org.fujizuka.actors;

import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.StorageMessage;

/** An SIO, a GIO or a FEFS server. */
final class ServerActor extends ModelActor {
  private final Server server;

  ServerActor(Partition partition, Server server) {
    super(partition);
    this.server = server;
  }

  @Override
  void onMessage(Message message) {
    server.receive((StorageMessage) message);
  }
}
