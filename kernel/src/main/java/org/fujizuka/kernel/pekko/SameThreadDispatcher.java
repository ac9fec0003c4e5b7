package org.fujizuka.kernel.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.dispatch.Dispatcher;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.MessageDispatcher;
import org.apache.pekko.dispatch.MessageDispatcherConfigurator;
import scala.concurrent.duration.FiniteDuration;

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
    dispatcher =
        new Dispatcher(
            this,
            ID,
            1,
            FiniteDuration.apply(0, TimeUnit.SECONDS),
            (_, _) -> Inline::new,
            FiniteDuration.apply(1, TimeUnit.SECONDS));
  }

  /** The settings that declare this dispatcher to an actor system. */
  public static Config settings() {
    return ConfigFactory.parseMap(Map.of(ID + ".type", SameThreadDispatcher.class.getName()));
  }

  /** The properties that put an actor on this dispatcher. */
  public static Props props() {
    return Props.empty().withDispatcherFromConfig(ID);
  }

  @Override
  public MessageDispatcher dispatcher() {
    return dispatcher;
  }

  /** An executor with no threads, so there is nothing to shut down. */
  private static final class Inline extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return true;
    }
  }
}
