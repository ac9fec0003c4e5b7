package org.fujizuka.cluster.worker;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.dispatch.Futures;
import org.fujizuka.cluster.connection.Messenger;
import org.fujizuka.kernel.pekko.SameThreadDispatcher;
import org.fujizuka.kernel.window.PartitionActor;
import org.fujizuka.kernel.window.PartitionActor.Command;
import org.fujizuka.kernel.window.PartitionRange;
import org.fujizuka.kernel.window.PartitionSpawner;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;

/**
 * Partitions as entities of Cluster Sharding. A run of neighbouring partitions falls into one
 * shard, and each worker has one shard, named after it. That shard is allocated before the worker
 * offers itself and never moves, so a run needs no coordinator, even just after the oldest worker
 * has died.
 */
final class ShardedPartitions {
  private static final long START_SECONDS = 60;

  /** A command for one of a busy period's partitions. */
  private record Addressed(
      long period, int partition, int partitions, List<String> workers, Command command) {}

  private final String self;
  private final ActorRef<Addressed> region;
  private final AtomicLong periods = new AtomicLong();

  ShardedPartitions(Messenger messenger) {
    self = messenger.address();
    region =
        ClusterSharding.get(messenger.system())
            .init(
                Entity.of(
                        EntityTypeKey.create(Command.class, "partition"),
                        _ -> PartitionActor.vacant())
                    .withEntityProps(SameThreadDispatcher.props())
                    .withMessageExtractor(new NeighboursTogether())
                    .withAllocationStrategy(new ByName(self)));
  }

  /** Completes once this worker's shard is allocated. */
  CompletableFuture<Void> allocateOwnShard() {
    return locate(0, 0, 1, List.of(self))
        .thenAccept(actor -> actor.tell(new PartitionActor.Stop()));
  }

  PartitionSpawner spawnerFor(int partitions, List<String> workers) {
    long period = periods.incrementAndGet();
    return (partition, index) -> {
      ActorRef<Command> actor =
          locate(period, index, partitions, workers)
              .orTimeout(START_SECONDS, TimeUnit.SECONDS)
              .join();
      PartitionActor.occupy(actor, partition);
      return actor;
    };
  }

  private CompletableFuture<ActorRef<Command>> locate(
      long period, int partition, int partitions, List<String> workers) {
    PartitionActor.Locate locate = new PartitionActor.Locate(new CompletableFuture<>());
    region.tell(new Addressed(period, partition, partitions, workers, locate));
    return locate.reply();
  }

  /** An entity's name starts with its shard's. */
  private static final class NeighboursTogether
      extends ShardingMessageExtractor<Addressed, Command> {
    @Override
    public String entityId(Addressed message) {
      return message
              .workers()
              .get(
                  PartitionRange.jvmOf(
                      message.partition(), message.partitions(), message.workers().size()))
          + "~"
          + message.period()
          + "-"
          + message.partition();
    }

    @Override
    public String shardId(String entityId) {
      return entityId.substring(0, entityId.indexOf('~'));
    }

    @Override
    public Command unwrapMessage(Addressed message) {
      return message.command();
    }
  }

  private static final class ByName extends ShardCoordinator.AbstractShardAllocationStrategy {
    private final String self;

    ByName(String self) {
      this.self = self;
    }

    @Override
    public Future<org.apache.pekko.actor.ActorRef> allocateShard(
        org.apache.pekko.actor.ActorRef requester,
        String shard,
        Map<org.apache.pekko.actor.ActorRef, IndexedSeq<String>> regions) {
      return regions.keySet().stream()
          .filter(
              each ->
                  shard.equals(
                      each.path().address().hasLocalScope()
                          ? self
                          : Messenger.addressOf(each.path().address())))
          .findAny()
          .map(Futures::successful)
          .orElseGet(() -> Futures.failed(new IllegalStateException(shard + " has no region yet")));
    }

    @Override
    public Future<Set<String>> rebalance(
        Map<org.apache.pekko.actor.ActorRef, IndexedSeq<String>> regions, Set<String> moving) {
      return Futures.successful(Set.of());
    }
  }
}
