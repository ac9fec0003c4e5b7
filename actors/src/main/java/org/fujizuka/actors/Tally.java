package org.fujizuka.actors;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fujizuka.actors.statistics.CounterValues;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.LaunchResult.Failure;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.protocol.result.StorageInterference;
import org.fujizuka.protocol.result.Stuck;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.storage.CacheState;
import org.jspecify.annotations.Nullable;

/**
 * What one partition has counted and heard of one launch. No actor reads it, so it cannot affect
 * the model.
 */
public final class Tally {

  private final int firstNode;

  /** Bytes sent and bytes received, side by side for each node. */
  private final long[] traffic;

  private final long[] peakBytes;
  private final Map<Notice.Kind, Notice> notices = new EnumMap<>(Notice.Kind.class);
  private final Map<Integer, Map.Entry<Double, Notice>> fullestOfNode = new HashMap<>();
  private final List<EagerWait> eagerWaits = new ArrayList<>();
  private final List<Stuck> stuck = new ArrayList<>();
  private final Map<ActorKind, Integer> actors = new EnumMap<>(ActorKind.class);
  private final long[] byProtocol = new long[Protocol.values().length];
  private final LongConsumer news;
  private final List<Map.Entry<Long, SpawnRequest>> spawnings = new ArrayList<>();
  private final List<Integer> exited = new ArrayList<>();
  private long sentBytes;
  private long events;
  private long deliveries;
  private long digest;
  private long messages;
  private int unfinished;
  private StorageInterference hindrance = StorageInterference.NONE;
  private long lastFinishPs;
  private @Nullable Failure failure;
  private long plannedPolls;
  private long latestPollPs;

  /** {@code news} hears the time of each thing that the launcher must look at. */
  Tally(int firstNode, int nodes, LongConsumer news) {
    this.news = news;
    this.firstNode = firstNode;
    traffic = new long[2 * nodes];
    peakBytes = new long[nodes];
  }

  void handled() {
    events++;
  }

  /** The digest is a sum, so the order in which partitions work does not show in it. */
  void delivered(long timePs, long order, long target) {
    deliveries++;
    digest += HashCommon.murmurHash3(HashCommon.mix(HashCommon.mix(timePs) + order) + target);
  }

  void started(ActorKind kind) {
    actors.merge(kind, 1, Integer::sum);
  }

  @SuppressWarnings("EnumOrdinal") // A map would box a count for every message.
  void sent(int node, long bytes, Protocol protocol) {
    messages++;
    byProtocol[protocol.ordinal()]++;
    sentBytes += bytes;
    traffic[2 * (node - firstNode)] += bytes;
  }

  void received(int node, long bytes) {
    traffic[2 * (node - firstNode) + 1] += bytes;
  }

  void held(int node, long bytes) {
    peakBytes[node - firstNode] = Math.max(peakBytes[node - firstNode], bytes);
  }

  /** Keeps the words for the moment at which the node was fullest. */
  void nearlyFull(int node, double share, Supplier<Notice> notice) {
    Map.Entry<Double, Notice> kept = fullestOfNode.get(node);
    if (kept == null || share > kept.getKey()) {
      fullestOfNode.put(node, Map.entry(share, notice.get()));
    }
  }

  /** The failure says all that there is to say of that node. */
  void ranOut(int node) {
    fullestOfNode.remove(node);
  }

  /** Keeps the words of the lowest rank alone, since a million may have the same to say. */
  void notice(Notice.Kind kind, int rank, Supplier<String> text) {
    Notice kept = notices.get(kind);
    notices.merge(
        kind,
        new Notice(kind, rank, 1, kept == null || rank < kept.rank() ? text.get() : ""),
        Notice::and);
  }

  void note(EagerWait wait) {
    eagerWaits.add(wait);
  }

  void hindered(long picos) {
    hindrance = hindrance.and(StorageInterference.of(picos));
  }

  void expect(int tasks) {
    unfinished += tasks;
  }

  void finish(int tasks, long heardPs) {
    unfinished -= tasks;
    lastFinishPs = Math.max(lastFinishPs, heardPs);
    if (unfinished == 0) {
      news.accept(lastFinishPs);
    }
  }

  void spawn(long heardPs, SpawnRequest spawning) {
    spawnings.add(Map.entry(heardPs, spawning));
    news.accept(heardPs);
  }

  void exited(int rank) {
    exited.add(rank);
  }

  Halt.Status status(int launch, long nowPs) {
    List<SpawnRequest> heard =
        spawnings.stream().filter(each -> each.getKey() <= nowPs).map(Map.Entry::getValue).toList();
    spawnings.removeIf(each -> each.getKey() <= nowPs);
    int[] ranks = exited.stream().mapToInt(rank -> rank).toArray();
    exited.clear();
    return new Halt.Status(
        launch,
        finishPs(),
        failure == null ? Long.MAX_VALUE : failure.reportedPs(),
        List.copyOf(heard),
        ranks);
  }

  void fail(Failure another) {
    if (failure == null || Failure.FIRST.compare(another, failure) < 0) {
      failure = another;
      news.accept(another.reportedPs());
    }
  }

  void pollPlanned(long atPs) {
    plannedPolls++;
    latestPollPs = Math.max(latestPollPs, atPs);
  }

  void pollWoken() {
    plannedPolls--;
  }

  LaunchResult.Part result(List<CacheState> remains, @Nullable Recorded recorded) {
    return new LaunchResult.Part(
        firstNode,
        traffic,
        peakBytes,
        Map.copyOf(actors),
        events,
        deliveries,
        messages,
        byProtocol,
        digest,
        unfinished,
        lastFinishPs,
        failure,
        List.copyOf(stuck),
        List.copyOf(
            Stream.concat(
                    notices.values().stream(),
                    fullestOfNode.values().stream()
                        .map(Map.Entry::getValue)
                        .reduce(Notice::and)
                        .stream())
                .toList()),
        List.copyOf(eagerWaits),
        hindrance,
        remains,
        recorded);
  }

  public CounterValues readings() {
    Map<Protocol, Long> counts = new EnumMap<>(Protocol.class);
    int at = 0;
    for (Protocol protocol : Protocol.values()) {
      counts.put(protocol, byProtocol[at++]);
    }
    return new CounterValues(events, sentBytes, counts, Map.copyOf(actors));
  }

  List<Stuck> stuck() {
    return stuck;
  }

  public long events() {
    return events;
  }

  public long messages() {
    return messages;
  }

  /** When the launcher hears that all here have finished, or {@code Long.MAX_VALUE}. */
  public long finishPs() {
    return unfinished > 0 ? Long.MAX_VALUE : lastFinishPs;
  }

  /** The pending events that only wake a rank to poll in vain once more. */
  public long plannedPolls() {
    return plannedPolls;
  }

  public long latestPollPs() {
    return latestPollPs;
  }
}
