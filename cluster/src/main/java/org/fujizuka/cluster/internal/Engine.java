package org.fujizuka.cluster.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.actors.Partition;
import org.fujizuka.actors.PartitionActor;
import org.fujizuka.actors.SameThreadDispatcher;

/** The actor system that partitions live in. It starts no cluster and opens no port. */
public final class Engine implements AutoCloseable {
  private record Spawn(
      Behavior<PartitionActor.Command> behavior,
      CompletableFuture<ActorRef<PartitionActor.Command>> reply) {}

  private static final String SETTINGS =
      """
      pekko {
        loglevel = OFF
        stdout-loglevel = OFF
        log-dead-letters = off
        daemonic = on
        jvm-exit-on-fatal-error = off
        coordinated-shutdown.run-by-jvm-shutdown-hook = off
        # Only the guardian runs here. A fixed pool avoids fork-join starvation on JDK 25.
        actor.default-dispatcher {
          executor = thread-pool-executor
          thread-pool-executor.fixed-pool-size = 1
        }
      }
      """;

  private final CompletableFuture<ActorSystem<Spawn>> system;

  private volatile boolean abandoned;

  /** Boots in the background, while the caller reads the job. */
  public Engine() {
    system =
        CompletableFuture.supplyAsync(
            Engine::boot, task -> Thread.ofPlatform().daemon().name("fujizuka-boot").start(task));
  }

  private static ActorSystem<Spawn> boot() {
    Config config =
        ConfigFactory.parseString(SETTINGS)
            .withFallback(SameThreadDispatcher.settings())
            .withFallback(ConfigFactory.defaultReference(Engine.class.getClassLoader()));
    Behavior<Spawn> guardian =
        Behaviors.receive(
            (context, spawn) -> {
              try {
                spawn
                    .reply()
                    .complete(
                        context.spawnAnonymous(spawn.behavior(), SameThreadDispatcher.props()));
              } catch (Throwable fault) {
                spawn.reply().completeExceptionally(fault);
              }
              return Behaviors.same();
            });
    return ActorSystem.create(guardian, "fujizuka", config);
  }

  /** Returns once the actor has started, so that the caller's thread is the next to run it. */
  ActorRef<PartitionActor.Command> spawn(Partition partition) {
    Spawn spawn = new Spawn(PartitionActor.of(partition), new CompletableFuture<>());
    system.join().tell(spawn);
    return spawn.reply().join();
  }

  /** Says that a thread is stuck in a program, so that its actors may never stop. */
  void abandon() {
    abandoned = true;
  }

  @Override
  public void close() {
    system.join().terminate();
    if (!abandoned) {
      system.join().getWhenTerminated().toCompletableFuture().join();
    }
  }
}
