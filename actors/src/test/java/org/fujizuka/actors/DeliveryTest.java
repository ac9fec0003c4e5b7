package org.fujizuka.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.pekko.actor.ActorPath;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.BehaviorInterceptor;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.actors.launch.LaunchPlan;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.placement.MemoryBinding;
import org.fujizuka.kernel.window.LocalActorSystem;
import org.fujizuka.kernel.window.PartitionRange;
import org.fujizuka.kernel.window.PartitionThreads;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Stuck;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watches the hardware's actors from Pekko's side, with an interceptor around each behaviour. */
@Timeout(120)
class DeliveryTest {
  private static final LocalActorSystem SYSTEM = new LocalActorSystem();
  private static final Platform PLATFORM = Bench.platform(Machine.standard(), List.of(), 2);
  private static final int NODES = 48;
  private static final int RANKS = 2 * NODES;

  /** Puts 8 bytes to the rank that is 12 nodes on, and exits when it has received such a put. */
  private record Shift(RankContext rank) implements RankProcess {
    @Override
    public void start() {
      int node = (rank.rank() / 2 + 12) % NODES;
      Message body = new PeerMessage.Landed(0);
      rank.put(
          0,
          rank.nowPs(),
          new TniMessage.Put(node, 1, rank.rank() % 2, TniMessage.Put.DIRECTLY, 8, body));
    }

    @Override
    public void receive(PeerMessage message) {
      rank.exit(rank.nowPs(), 0, "", true);
    }

    @Override
    public Optional<MemoryBinding> memoryBinding() {
      return Optional.empty();
    }

    @Override
    public void wake() {}

    @Override
    public void signal(int number) {}

    @Override
    public void resume(FileResult answer) {}

    @Override
    public Stuck stuck() {
      return null;
    }
  }

  private static final class NoStorage implements StorageSystem {
    @Override
    public Server start(ServerContext context) {
      throw new AssertionError("no rank calls a file");
    }

    @Override
    public Disk disk() {
      return null;
    }

    @Override
    public boolean startsRanks() {
      return true;
    }

    @Override
    public boolean hasTransfer(long address) {
      return false;
    }

    @Override
    public boolean resumes(long address) {
      return false;
    }

    @Override
    public long resumePs() {
      return 0;
    }

    @Override
    public long addedCacheBytes() {
      return 0;
    }
  }

  @AfterAll
  static void stopSystem() {
    SYSTEM.stop(true);
  }

  /** {@code admits} sees the actor's path for each message, and says whether that may go on. */
  private static BehaviorInterceptor<Message, Message> interceptor(Predicate<ActorPath> admits) {
    return new BehaviorInterceptor<>(Message.class) {
      @Override
      public Behavior<Message> aroundReceive(
          TypedActorContext<Message> context, Message message, ReceiveTarget<Message> target) {
        return admits.test(context.asJava().getSelf().path())
            ? target.apply(context, message)
            : Behaviors.same();
      }
    };
  }

  private static List<LaunchResult.Part> run(Predicate<ActorPath> admits) throws Exception {
    PartitionThreads<Hardware> threads =
        new PartitionThreads<>(
            PLATFORM.layout(),
            new PartitionRange(0, 2, 2),
            Hardware.on(PLATFORM, actor -> Behaviors.intercept(() -> interceptor(admits), actor)),
            SYSTEM,
            null,
            null);
    LaunchPlan plan = Bench.plan(PLATFORM, Long.MAX_VALUE);
    try {
      threads.run(
          each -> each.addLaunch(plan, new NoStorage(), Shift::new), Long.MAX_VALUE, _ -> {});
      return threads.collect(_ -> {}, each -> each.removeLaunch(0).part(), _ -> {});
    } finally {
      threads.stop();
    }
  }

  @Test
  void everyDeliveryPassesThroughTheBehaviourOfItsOwnActorOnOneThread() throws Exception {
    AtomicLong seen = new AtomicLong();
    Map<ActorPath, Set<Thread>> threads = new ConcurrentHashMap<>();
    List<LaunchResult.Part> parts =
        run(
            path -> {
              seen.incrementAndGet();
              threads
                  .computeIfAbsent(path, _ -> ConcurrentHashMap.newKeySet())
                  .add(Thread.currentThread());
              return true;
            });
    // Each node is told to start. A rank has its start, two TNIs, the message and its exit.
    assertThat(seen.get())
        .isEqualTo(NODES + 5 * RANKS)
        .isEqualTo(parts.stream().mapToLong(LaunchResult.Part::deliveries).sum());
    assertThat(threads.values()).allMatch(each -> each.size() == 1);
    Map.of(ActorKind.NODE, NODES, ActorKind.TNI, 2 * NODES, ActorKind.RANK, RANKS)
        .forEach(
            (kind, count) -> {
              assertThat(threads.keySet())
                  .filteredOn(path -> path.name().startsWith(kind.word()))
                  .hasSize(count);
              assertThat(parts.stream().mapToInt(part -> part.actors().get(kind)).sum())
                  .isEqualTo(count);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"node-", "tni-", "rank-"})
  void aDeliveryThatMissesItsBehaviourFailsTheRun(String kind) {
    assertThatThrownBy(() -> run(path -> !path.name().startsWith(kind)))
        .hasMessageContainingAll(kind, "did not handle");
  }

  @Test
  void anExceptionInAnActorFailsTheRun() {
    Predicate<ActorPath> broken =
        _ -> {
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> run(broken)).hasCauseInstanceOf(ArithmeticException.class);
  }
}
