package org.fujizuka.kernel.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.dispatch.Dispatcher;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.MessageDispatcher;
import org.apache.pekko.dispatch.MessageDispatcherConfigurator;

/**
 * A Pekko dispatcher that runs an actor on the thread that tells it, so that {@code tell} returns
 * when the message has been handled. Commands, starting and stopping go through its mailboxes. The
 * model's messages skip them.
 */
public final class SameThreadDispatcher extends MessageDispatcherConfigurator {
  private static final String ID = "fujizuka-same-thread";

  private final Dispatcher dispatcher;

  /** Pekko calls this by reflection, so it must be public. */
  public SameThreadDispatcher(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
    dispatcher = InlineExecutor.dispatcher(this, ID, Runnable::run);
  }

  /** The settings that declare this dispatcher, and its model actors' queue, to an actor system. */
  public static Config settings() {
    return ConfigFactory.parseMap(Map.of(ID + ".type", SameThreadDispatcher.class.getName()))
        .withFallback(NoQueue.settings());
  }

  /** The properties that put an actor on this dispatcher. */
  public static Props props() {
    return Props.empty().withDispatcherFromConfig(ID);
  }

  @Override
  public MessageDispatcher dispatcher() {
    return dispatcher;
  }
}
