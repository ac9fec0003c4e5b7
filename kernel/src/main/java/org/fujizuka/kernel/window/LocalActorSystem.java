package org.fujizuka.kernel.window;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.kernel.Partition;
import org.fujizuka.kernel.pekko.SameThreadDispatcher;

/** The actor system of a simulation in one JVM. It starts no cluster and opens no port. */
public final class LocalActorSystem implements PartitionSpawner {
  private record Spawn(
      Behavior<PartitionActor.Command> behavior,
      CompletableFuture<ActorRef<PartitionActor.Command>> reply) {}

  /** Hides the settings of Pekko's other modules, which would be read and started for nothing. */
  private static final class ActorsOnly extends ClassLoader {
    ActorsOnly() {
      super(LocalActorSystem.class.getClassLoader());
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
      List<URL> all = Collections.list(super.getResources(name));
      List<URL> actors =
          all.stream()
              .filter(url -> url.getPath().matches(".*/pekko-actor[^/]*\\.jar!.*"))
              .toList();
      // In one merged jar they cannot be told apart.
      return Collections.enumeration(actors.isEmpty() ? all : actors);
    }
  }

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

  /** Boots in the background, so that the caller can do other work meanwhile. */
  public LocalActorSystem() {
    system =
        CompletableFuture.supplyAsync(
            LocalActorSystem::boot,
            task -> Thread.ofPlatform().daemon().name("fujizuka-boot").start(task));
  }

  private static ActorSystem<Spawn> boot() {
    ClassLoader loader = new ActorsOnly();
    Config config =
        ConfigFactory.parseString(SETTINGS)
            .withFallback(SameThreadDispatcher.settings())
            .withFallback(ConfigFactory.defaultReference(loader));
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
    return ActorSystem.create(
        guardian,
        "fujizuka",
        BootstrapSetup.create(Optional.of(loader), Optional.of(config), Optional.empty()));
  }

  @Override
  public ActorRef<PartitionActor.Command> spawn(Partition<?> partition, int index) {
    Spawn spawn = new Spawn(PartitionActor.of(partition), new CompletableFuture<>());
    system.join().tell(spawn);
    return spawn.reply().join();
  }

  /** Stops all actors, and returns at once unless told to wait. */
  public void stop(boolean await) {
    system.join().terminate();
    if (await) {
      system.join().getWhenTerminated().toCompletableFuture().join();
    }
  }
}
