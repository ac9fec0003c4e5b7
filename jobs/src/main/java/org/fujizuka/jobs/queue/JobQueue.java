package org.fujizuka.jobs.queue;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.jspecify.annotations.Nullable;

/**
 * Starts jobs by priority and then first come, first served, with backfill: a later job may go
 * first if, by the elapse limits, that cannot delay the first that waits. A job that runs on beyond
 * the lower end of its range gives way. Jobs are known by their places in the list.
 */
public final class JobQueue {
  /** The PJM code of a job that has had to give way. */
  public static final int PJM_CODE_EVICTED = 18;

  /** The limit of a job that has been told to leave, which is before all others. */
  private static final long LEAVING = 1;

  /** Its nodes are its own until {@code limitPs}. */
  private record Running(NodeFinder.Spot spot, long limitPs) {}

  /** When and where the first job that waits can start at the latest. */
  private record Reservation(long atPs, BitSet nodes) {}

  private final List<Job> jobs;
  private final NodeFinder placer;
  private final Block whole;
  private final Block block;

  /** Each job's place, if the machine can hold them all at once. */
  private final Map<Integer, NodeFinder.Spot> fixed = new HashMap<>();

  private final Set<Integer> waiting = new TreeSet<>();
  private final Map<Integer, Running> running = new TreeMap<>();
  private final Map<Integer, String> reasons = new TreeMap<>();
  private final Set<Integer> evicted = new TreeSet<>();
  private final BitSet down = new BitSet();

  /** {@code nodesFail} says that places cannot be settled beforehand. */
  public JobQueue(List<Job> jobs, OptionalLong scatterSeed, boolean nodesFail) {
    this.jobs = jobs;
    placer = new NodeFinder(jobs, scatterSeed);
    whole = jobs.getFirst().machine().topology().whole();
    IntStream.range(0, jobs.size()).forEach(waiting::add);
    block = jobs.size() == 1 ? jobs.getFirst().allocation().block() : settle(nodesFail);
  }

  /** Returns the box of whole shelves that the jobs need. */
  private Block settle(boolean nodesFail) {
    BitSet busy = new BitSet();
    for (boolean loose : new boolean[] {false, true}) {
      placer.keepClearOf(busy);
      waiting.stream()
          .filter(index -> NodeFinder.isLoose(jobs.get(index)) == loose)
          .forEach(
              index ->
                  placer
                      .find(jobs.get(index), busy)
                      .ifPresent(
                          spot -> {
                            fixed.put(index, spot);
                            busy.or(spot.claimed());
                          }));
    }
    if (nodesFail || fixed.size() < jobs.size()) {
      fixed.clear();
      return whole;
    }
    int[] shelf = jobs.getFirst().machine().packaging().shelfExtents();
    return new Block(
        whole.topology(),
        IntStream.range(0, shelf.length)
            .map(
                axis ->
                    Math.min(
                        whole.extent(axis),
                        Math.ceilDiv(
                                1
                                    + busy.stream()
                                        .map(node -> whole.coordinate(node, axis))
                                        .max()
                                        .orElseThrow(),
                                shelf[axis])
                            * shelf[axis]))
            .toArray());
  }

  /** The part of the machine that holds all the jobs and their routes. */
  public Block block() {
    return block;
  }

  /** The jobs that start now, on their nodes. */
  public SortedMap<Integer, Job> start(long nowPs, IntPredicate due) {
    SortedMap<Integer, Job> starting = new TreeMap<>();
    Reservation reservation = null;
    BitSet promised = new BitSet();
    for (int index : inOrder(due)) {
      Job job = jobs.get(index);
      long limitPs = nowPs + job.elapse().scheduledSeconds() * Picos.PER_SECOND;
      if (isMesh(index)
          && running.keySet().stream().filter(this::isMesh).count()
              >= job.machine().site().runningMeshJobs()) {
        reasons.put(index, "MESHLIMIT EXCEED");
        continue;
      }
      BitSet busy = busyAt(0);
      BitSet barred = (BitSet) promised.clone();
      if (reservation != null && limitPs > reservation.atPs()) {
        barred.or(reservation.nodes());
      }
      busy.or(barred);
      Optional<NodeFinder.Spot> spot =
          jobs.size() == 1
              ? Optional.of(new NodeFinder.Spot(new int[0], new BitSet()))
              : Optional.ofNullable(fixed.get(index)).or(() -> placer.find(job, busy));
      if (spot.isPresent()) {
        running.put(index, new Running(spot.get(), limitPs));
        waiting.remove(index);
        reasons.remove(index);
        starting.put(
            index,
            jobs.size() == 1
                ? job
                : job.movedTo(
                    block,
                    Arrays.stream(spot.get().nodes())
                        .map(node -> block.nodeAt(whole.coordinates(node)))
                        .toArray()));
      } else {
        reasons.put(index, "INSUFF NODE");
        reservation = reservation == null ? reserve(job, barred, Long.MAX_VALUE) : reservation;
        promised.or(makeRoom(job, barred, nowPs));
      }
    }
    return starting;
  }

  private List<Integer> inOrder(IntPredicate due) {
    return waiting.stream()
        .filter(due::test)
        .sorted(
            Comparator.comparing((Integer index) -> jobs.get(index).resourceGroup().spot())
                .thenComparingInt(index -> -jobs.get(index).priority()))
        .toList();
  }

  /** Evicts the jobs that keep one from starting only by running on. Returns its nodes. */
  private BitSet makeRoom(Job job, BitSet barred, long nowPs) {
    Reservation room = reserve(job, barred, nowPs);
    if (room == null) {
      return new BitSet();
    }
    for (Map.Entry<Integer, Running> each : running.entrySet()) {
      Running other = each.getValue();
      if (other.limitPs() != LEAVING
          && jobs.get(each.getKey()).elapse().isRange()
          && other.spot().claimed().intersects(room.nodes())) {
        evicted.add(each.getKey());
        each.setValue(new Running(other.spot(), LEAVING));
      }
    }
    return room.nodes();
  }

  /** The running jobs that must leave since the last call. */
  public List<Integer> takeEvicted() {
    List<Integer> all = List.copyOf(evicted);
    evicted.clear();
    return all;
  }

  /** When a running job next comes to the lower end of its range, if another waits. */
  public OptionalLong nextReviewPs(long nowPs) {
    return running.entrySet().stream()
        .filter(each -> !reasons.isEmpty() && jobs.get(each.getKey()).elapse().isRange())
        .mapToLong(each -> each.getValue().limitPs())
        .filter(limitPs -> limitPs > nowPs)
        .min();
  }

  private boolean isMesh(int index) {
    return jobs.get(index).allocation().mode() == Site.Mode.MESH;
  }

  private BitSet busyAt(long picos) {
    BitSet busy = (BitSet) down.clone();
    running.values().stream()
        .filter(each -> each.limitPs() > picos)
        .forEach(each -> busy.or(each.spot().claimed()));
    return busy;
  }

  private @Nullable Reservation reserve(Job job, BitSet barred, long latestPs) {
    return running.values().stream()
        .map(Running::limitPs)
        .filter(atPs -> atPs <= latestPs)
        .distinct()
        .sorted()
        .flatMap(
            atPs -> {
              BitSet busy = busyAt(atPs);
              busy.or(barred);
              return placer.find(job, busy).stream()
                  .map(spot -> new Reservation(atPs, spot.claimed()));
            })
        .findFirst()
        .orElse(null);
  }

  /** Why each job that is due has not started, in PJM's words. */
  public Map<Integer, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  /** It has ended, or given up waiting. */
  public void end(int index) {
    waiting.remove(index);
    reasons.remove(index);
    running.remove(index);
  }

  /** No job gets this node any more. */
  public void markDown(int node) {
    down.set(whole.nodeAt(block.coordinates(node)));
  }
}
