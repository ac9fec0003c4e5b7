package org.fujizuka.runtime.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.BehaviorInterceptor;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.protocol.Message;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Parallelism;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.job.Scheduler;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.result.Totals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watches the actors from Pekko's side, with an interceptor around each behaviour. */
class DeliveryTest {
  /** Sees a message on its way into a behaviour, and says whether it may go on. */
  private interface Gate {
    boolean admits(String actorPath, Message message);
  }

  private static final RankOutput SILENCE =
      new RankOutput() {
        @Override
        public void write(int rank, boolean error, byte[] bytes, int offset, int length) {}

        @Override
        public void discard() {}
      };

  private static Job job() {
    Findings findings = new Findings();
    PjsubOptions options = new PjsubOptions(Machine.standard(), findings);
    options.add(List.of("-L", "node=4x3x2:torus", "--mpi", "proc=48"), 0);
    return Job.submit(Machine.standard(), options, Path.of(""), OptionalLong.empty(), findings);
  }

  private static BehaviorInterceptor<Message, Message> interceptor(Gate gate) {
    return new BehaviorInterceptor<>(Message.class) {
      @Override
      public Behavior<Message> aroundReceive(
          TypedActorContext<Message> context, Message message, ReceiveTarget<Message> target) {
        return gate.admits(context.asJava().getSelf().path().toString(), message)
            ? target.apply(context, message)
            : Behaviors.same();
      }
    };
  }

  private static Totals run(Gate gate) {
    Job job = job();

    try (Hosts hosts =
        new ThisJvm(
            new Parallelism(2, 2),
            Monitor.NONE,
            () -> {},
            behavior -> Behaviors.intercept(() -> interceptor(gate), behavior))) {
      List<JobRun> runs = new ArrayList<>();
      List<Termination> endings = new ArrayList<>();
      Scheduler.Driver driver =
          new Scheduler.Driver() {
            @Override
            public Job job() {
              return job;
            }

            @Override
            public void begin(Job placed, Simulation floor) {
              JobRun run =
                  new JobRun(
                      floor,
                      placed,
                      new JobRun.Home(Optional.empty(), Optional.empty(), Map.of()),
                      _ -> {},
                      endings::add);
              World.Application halo =
                  new World.Application(
                      48,
                      Executable.builtin("patterns", List.of("halo", "3", "100000")),
                      Map.of(),
                      new byte[0]);
              World company =
                  new World(
                      ProcessSlots.on(job.rankMap().nodesFor(new int[] {48})), List.of(halo), null);
              run.launch(
                  new LaunchRequest(
                      Path.of("/"),
                      company,
                      job.machine().mca(),
                      List.of(),
                      SILENCE,
                      _ -> halo.executable()),
                  endings::add);
              runs.add(run);
            }

            @Override
            public void abandon(String message) {
              throw new AssertionError(message);
            }

            @Override
            public boolean isOver() {
              return !endings.isEmpty();
            }
          };
      Scheduler.run(hosts, List.of(driver), Optional.empty(), OptionalLong.empty(), (_, _) -> {});
      assertThat(endings).containsExactly(Termination.COMPLETED);
      return runs.getFirst().totals();
    }
  }

  @Test
  void everyDeliveryPassesThroughTheBehaviourOfItsOwnActorOnOneThread() {
    AtomicLong seen = new AtomicLong();
    AtomicLong puts = new AtomicLong();
    Map<String, Set<Thread>> threads = new ConcurrentHashMap<>();
    Totals totals =
        run(
            (path, message) -> {
              seen.incrementAndGet();
              puts.addAndGet(message instanceof TniMessage.Put ? 1 : 0);
              threads
                  .computeIfAbsent(path, _ -> ConcurrentHashMap.newKeySet())
                  .add(Thread.currentThread());
              return true;
            });

    assertThat(seen.get())
        .isEqualTo(totals.deliveries())
        .isGreaterThanOrEqualTo(3 * totals.messages());
    assertThat(puts.get()).isGreaterThan(totals.messages());
    assertThat(threads.values()).allMatch(each -> each.size() == 1);
    assertThat(totals.actors(ActorKind.NODE)).isEqualTo(24);
    assertThat(totals.actors(ActorKind.RANK)).isEqualTo(48);
    for (ActorKind kind : ActorKind.values()) {
      assertThat(threads.keySet().stream().filter(path -> path.contains("/" + kind.word() + "-")))
          .hasSize(totals.actors(kind));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/node-", "/tni-", "/rank-"})
  void aDeliveryThatMissesItsBehaviourFailsTheRun(String kind) {
    assertThatThrownBy(() -> run((path, _) -> !path.contains(kind)))
        .hasMessageContaining("did not handle");
  }

  @Test
  void anExceptionThatPekkoSwallowsFailsTheRun() {
    Gate broken =
        (_, _) -> {
          throw new ArithmeticException();
        };

    assertThatThrownBy(() -> run(broken)).hasMessageContaining("the emulator failed");
  }
}
