package org.fujizuka.kernel.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The queue of the model's actors, which they all share, since their messages skip it. */
public final class NoQueue implements MailboxType, MessageQueue {
  static final String ID = "fujizuka-no-queue";

  /** Pekko calls this by reflection, so it must be public and take these. */
  public NoQueue(ActorSystem.Settings settings, Config config) {}

  static Config settings() {
    return ConfigFactory.parseMap(Map.of(ID + ".mailbox-type", NoQueue.class.getName()));
  }

  @Override
  public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
    return this;
  }

  @Override
  public void enqueue(ActorRef receiver, Envelope envelope) {
    throw new IllegalStateException(receiver.path() + " was told " + envelope.message());
  }

  @Override
  public @Nullable Envelope dequeue() {
    return null;
  }

  @Override
  public int numberOfMessages() {
    return 0;
  }

  @Override
  public boolean hasMessages() {
    return false;
  }

  @Override
  public void cleanUp(ActorRef owner, MessageQueue deadLetters) {}
}
