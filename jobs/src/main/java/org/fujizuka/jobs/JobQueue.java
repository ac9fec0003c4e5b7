package org.fujizuka.jobs;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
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
import org.fujizuka.config.Block;
import org.fujizuka.config.Site;
import org.jspecify.annotations.Nullable;

/**
 * Starts jobs first come, first served, with backfill: a later job may go first if, by the elapse
 * limits, that cannot delay the first that waits. Jobs are known by their places in the list.
 */
public final class JobQueue {
  private record Running(Placer.Spot spot, long limitPs) {}

  /** When and where the first job that waits can start at the latest. */
  private record Reservation(long atPs, BitSet nodes) {}

  private final List<Job> jobs;
  private final Placer placer;
  private final Block whole;
  private final Block block;

  /** Each job's place, if the machine can hold them all at once. */
  private final Map<Integer, Placer.Spot> fixed = new HashMap<>();

  private final Set<Integer> waiting = new TreeSet<>();
  private final Map<Integer, Running> running = new TreeMap<>();
  private final Map<Integer, String> reasons = new TreeMap<>();
  private final BitSet down = new BitSet();

  /** {@code nodesFail} says that places cannot be settled beforehand. */
  public JobQueue(List<Job> jobs, OptionalLong scatterSeed, boolean nodesFail) {
    this.jobs = jobs;
    placer = new Placer(jobs, scatterSeed);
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
          .filter(index -> Placer.isLoose(jobs.get(index)) == loose)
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
    for (int index : waiting.stream().filter(due::test).toList()) {
      Job job = jobs.get(index);
      if (isMesh(index)
          && running.keySet().stream().filter(this::isMesh).count()
              >= job.machine().site().runningMeshJobs()) {
        reasons.put(index, "MESHLIMIT EXCEED");
        continue;
      }
      BitSet busy = busyAt(0);
      if (reservation != null && nowPs + job.elapsePs() > reservation.atPs()) {
        busy.or(reservation.nodes());
      }
      Optional<Placer.Spot> spot =
          jobs.size() == 1
              ? Optional.of(new Placer.Spot(new int[0], new BitSet()))
              : Optional.ofNullable(fixed.get(index)).or(() -> placer.find(job, busy));
      if (spot.isPresent()) {
        running.put(index, new Running(spot.get(), nowPs + job.elapsePs()));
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
        reservation = reservation == null ? reserve(job) : reservation;
      }
    }
    return starting;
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

  private @Nullable Reservation reserve(Job job) {
    return running.values().stream()
        .map(Running::limitPs)
        .distinct()
        .sorted()
        .flatMap(
            atPs ->
                placer.find(job, busyAt(atPs)).stream()
                    .map(spot -> new Reservation(atPs, spot.claimed())))
        .findFirst()
        .orElse(null);
  }

  /** Why each job that is due has not started, in PJM's words. */
  public Map<Integer, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  public void end(int index) {
    running.remove(index);
  }

  /** No job gets this node any more. */
  public void withdraw(int node) {
    down.set(whole.nodeAt(block.coordinates(node)));
  }
}
