package org.fujizuka.runtime.result;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.mpi.internal.diagnosis.FaultReport;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.protocol.result.Fault;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.StorageInterference;
import org.fujizuka.storage.job.StorageTotals;
import org.jspecify.annotations.Nullable;

/** What all launches of a job add up to. */
public final class Totals {
  private static final int PJM_CODE_ELAPSE_LIMIT = 11;
  private static final int PJM_CODE_MEMORY_LIMIT = 12;
  private static final int PJM_CODE_PREEMPTED = 18;
  private static final int PJM_CODE_NODE_DOWN = 20;
  private static final int PJM_CODE_OOM_KILLER = 23;

  private final long[] sentBytes;
  private final long[] receivedBytes;
  private final long[] peakBytes;
  private final Map<ActorKind, Integer> actors = new EnumMap<>(ActorKind.class);
  private final StorageTotals storage = new StorageTotals();
  private StorageInterference hindrance = StorageInterference.NONE;
  private final Map<String, Long> protocols = new TreeMap<>();
  private final JobProfile profile = new JobProfile();
  private final JobUsage use = new JobUsage();
  private List<Fault> faults = List.of();
  private RankCount ranks = new RankCount(0, 0, "");
  private final Coverage programs = new Coverage();
  private long messages;
  private long events;

  private long digest;
  private boolean boundRankKilled;
  private @Nullable Placement largest;

  public Totals(int blockNodes) {
    sentBytes = new long[blockNodes];
    receivedBytes = new long[blockNodes];
    peakBytes = new long[blockNodes];
  }

  /** Adds the counts of a launch. {@code placement} is null for a transfer launch. */
  public void add(
      List<LaunchResult.Part> parts, @Nullable Placement placement, long fromPs, long lengthPs) {
    programs.add(fromPs, placement == null ? fromPs : fromPs + lengthPs);
    for (LaunchResult.Part part : parts) {
      messages += part.messages();
      events += part.events();
      int at = 0;
      for (Protocol protocol : Protocol.values()) {
        protocols.merge(protocol.word(), part.byProtocol()[at++], Long::sum);
      }

      digest += part.digest();
      hindrance = hindrance.and(part.interference());
      for (int i = 0; i < part.traffic().length / 2; i++) {
        sentBytes[part.firstNode() + i] += part.traffic()[2 * i];
        receivedBytes[part.firstNode() + i] += part.traffic()[2 * i + 1];
        peakBytes[part.firstNode() + i] =
            Math.max(peakBytes[part.firstNode() + i], part.peakBytes()[i]);
      }
    }
    parts.stream()
        .map(LaunchResult.Part::failure)
        .filter(Objects::nonNull)
        .min(LaunchResult.Failure.FIRST)
        .ifPresent(first -> boundRankKilled |= first.cause() == LaunchResult.Cause.BOUND_MEMORY);
    for (ActorKind kind : ActorKind.values()) {
      actors.merge(
          kind,
          parts.stream().mapToInt(part -> part.actors().getOrDefault(kind, 0)).sum(),
          Math::max);
    }
    if (placement != null && (largest == null || placement.ranks() > largest.ranks())) {
      largest = placement;
    }
  }

  /** Adds a launch's faults, and returns those that no earlier launch had. */
  public List<Fault> addFaults(List<Fault> found) {
    Set<Fault.Key> known = faults.stream().map(Fault::key).collect(Collectors.toSet());
    faults = FaultReport.joined(Stream.concat(faults.stream(), found.stream()).toList());
    return found.stream().filter(fault -> !known.contains(fault.key())).toList();
  }

  /** Notes a launch of which not all ranks have run. The largest counts. */
  public void add(RankCount replayed) {
    ranks = replayed.total() >= ranks.total() ? replayed : ranks;
  }

  public RankCount ranks() {
    int most = actors(ActorKind.RANK);
    return ranks.total() >= most ? ranks : new RankCount(most, most, "");
  }

  public List<Fault> faults() {
    return faults;
  }

  public StorageTotals storage() {
    return storage;
  }

  public JobUsage use() {
    return use;
  }

  /** The profile is empty unless the job is recorded. */
  public JobProfile profile() {
    return profile;
  }

  /** The time in which any of its launches ran, without their start-up. */
  public long programsPs() {
    return programs.picos();
  }

  /** The most memory that the job held on one of its block's nodes. */
  public long peakBytes(int node) {
    return peakBytes[node];
  }

  /** The most memory that the job held on any node. */
  public long peakBytes() {
    return Arrays.stream(peakBytes).max().orElse(0);
  }

  public StorageInterference hindrance() {
    return hindrance;
  }

  public long messages() {
    return messages;
  }

  /**
   * The messages that crossed the network, by {@link Protocol#word}, with a zero for a kind that
   * had none. Those of {@code MPI_Init} and {@code MPI_Finalize} count too, and those inside a node
   * do not.
   */
  public Map<String, Long> protocols() {
    return Collections.unmodifiableMap(protocols);
  }

  public long events() {
    return events;
  }

  public String digest() {
    return HexFormat.of().toHexDigits(digest);
  }

  /** The most actors of a kind that one launch started. */
  public int actors(ActorKind kind) {
    return actors.getOrDefault(kind, 0);
  }

  public StatsFile.Usage usage(
      OptionalInt exitCode, JobStatus outcome, long elapsedPs, boolean preempted) {
    OptionalInt pjmCode =
        switch (outcome) {
          case ELAPSE_LIMIT ->
              OptionalInt.of(preempted ? PJM_CODE_PREEMPTED : PJM_CODE_ELAPSE_LIMIT);
          case NODE_FAILURE -> OptionalInt.of(PJM_CODE_NODE_DOWN);
          case OUT_OF_MEMORY ->
              OptionalInt.of(boundRankKilled ? PJM_CODE_OOM_KILLER : PJM_CODE_MEMORY_LIMIT);
          default -> exitCode.isPresent() ? OptionalInt.of(0) : OptionalInt.empty();
        };
    return new StatsFile.Usage(
        exitCode,
        pjmCode,
        elapsedPs,
        Optional.ofNullable(largest),
        sentBytes,
        receivedBytes,
        peakBytes);
  }
}
