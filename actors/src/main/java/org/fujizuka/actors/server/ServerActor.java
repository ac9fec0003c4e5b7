package org.fujizuka.actors.server;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.fujizuka.kernel.pekko.ModelActor;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.StorageMessage;

/**
 * The actor of an SIO, a GIO or a FEFS server. Each launch has its own {@link Server} in it, with
 * its own files, and all wait in the same queues.
 */
public final class ServerActor extends ModelActor<Message> {
  private final int number;
  private final Supplier<Servers> servers;
  private final Map<String, long[]> queues = new HashMap<>(4);

  /** {@code servers} gives those of the current launch. */
  public ServerActor(int number, Supplier<Servers> servers) {
    this.number = number;
    this.servers = servers;
  }

  @Override
  protected void onMessage(Message message) {
    servers.get().at(number, queues).receive((StorageMessage) message);
  }
}
