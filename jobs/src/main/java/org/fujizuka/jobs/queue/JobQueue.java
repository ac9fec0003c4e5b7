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
 * Starts jobs by priority, and then first come, first served, with backfill: a later job may start
 * first if, by the elapse limits, it cannot delay the first waiting job. A job that has run past
 * the lower end of its elapse range is evicted when a waiting job needs its nodes. Jobs are
 * identified by their index in the list.
 */
public final class JobQueue {
  /** The PJM code of a job that has been evicted. */
  public static final int PJM_CODE_EVICTED = 18;

  /** The limit given to an evicted job. It is earlier than any real limit. */
  private static final long EVICTED_LIMIT_PS = 1;

  /** A running job, whose nodes cannot be taken before {@code limitPs}. */
  private record Running(NodeFinder.Location location, long limitPs) {}

  /** The latest time at which a waiting job can start, and the nodes that it would get. */
  private record Reservation(long atPs, BitSet nodes) {}

  private final List<Job> jobs;
  private final NodeFinder finder;
  private final Block whole;
  private final Block block;

  /** Each job's location, if the machine can hold all jobs at once; otherwise empty. */
  private final Map<Integer, NodeFinder.Location> placed = new HashMap<>();

  private final Set<Integer> waiting = new TreeSet<>();
  private final Map<Integer, Running> running = new TreeMap<>();
  private final Map<Integer, String> reasons = new TreeMap<>();
  private final Set<Integer> evicted = new TreeSet<>();
  private final BitSet down = new BitSet();

  /**
   * If {@code nodesFail}, jobs are not placed in advance, since their nodes may be down by then.
   */
  public JobQueue(List<Job> jobs, OptionalLong scatterSeed, boolean nodesFail) {
    this.jobs = jobs;
    finder = new NodeFinder(jobs, scatterSeed);
    whole = jobs.getFirst().machine().topology().whole();
    IntStream.range(0, jobs.size()).forEach(waiting::add);
    block = jobs.size() == 1 ? jobs.getFirst().allocation().block() : placeInAdvance(nodesFail);
  }

  /**
   * Tries to place all jobs at once. Returns the box of whole shelves that holds them, or else the
   * whole machine.
   */
  private Block placeInAdvance(boolean nodesFail) {
    BitSet busy = new BitSet();
    for (boolean noncont : new boolean[] {false, true}) {
      finder.keepClearOf(busy);
      waiting.stream()
          .filter(index -> NodeFinder.isNoncont(jobs.get(index)) == noncont)
          .forEach(
              index ->
                  finder
                      .find(jobs.get(index), busy)
                      .ifPresent(
                          location -> {
                            placed.put(index, location);
                            busy.or(location.claimed());
                          }));
    }
    if (nodesFail || placed.size() < jobs.size()) {
      placed.clear();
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

  /**
   * Returns the jobs that start now, moved to their nodes. Only jobs that are {@code due} are
   * considered.
   */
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
      Optional<NodeFinder.Location> location =
          jobs.size() == 1
              ? Optional.of(new NodeFinder.Location(new int[0], new BitSet()))
              : Optional.ofNullable(placed.get(index)).or(() -> finder.find(job, busy));
      if (location.isPresent()) {
        running.put(index, new Running(location.get(), limitPs));
        waiting.remove(index);
        reasons.remove(index);
        starting.put(
            index,
            jobs.size() == 1
                ? job
                : job.movedTo(
                    block,
                    Arrays.stream(location.get().nodes())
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

  /**
   * Evicts the jobs that block {@code job} only by running past their lower limit. Returns the
   * nodes that it will get.
   */
  private BitSet makeRoom(Job job, BitSet barred, long nowPs) {
    Reservation room = reserve(job, barred, nowPs);
    if (room == null) {
      return new BitSet();
    }
    for (Map.Entry<Integer, Running> each : running.entrySet()) {
      Running other = each.getValue();
      if (other.limitPs() != EVICTED_LIMIT_PS
          && jobs.get(each.getKey()).elapse().isRange()
          && other.location().claimed().intersects(room.nodes())) {
        evicted.add(each.getKey());
        each.setValue(new Running(other.location(), EVICTED_LIMIT_PS));
      }
    }
    return room.nodes();
  }

  /** Returns the running jobs that have been evicted since the last call. */
  public List<Integer> takeEvicted() {
    List<Integer> all = List.copyOf(evicted);
    evicted.clear();
    return all;
  }

  /**
   * Returns when the next running job reaches the lower end of its range, if any job is waiting.
   */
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
        .forEach(each -> busy.or(each.location().claimed()));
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
              return finder.find(job, busy).stream()
                  .map(location -> new Reservation(atPs, location.claimed()));
            })
        .findFirst()
        .orElse(null);
  }

  /** Why each job that is due has not started, in PJM's words. */
  public Map<Integer, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  /** Removes a job that has ended, or has given up waiting. */
  public void end(int index) {
    waiting.remove(index);
    reasons.remove(index);
    running.remove(index);
  }

  /** Records that a node has failed, so that no later job gets it. */
  public void markDown(int node) {
    down.set(whole.nodeAt(block.coordinates(node)));
  }
}
