package org.fujizuka.tools.map;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * The best placement that the search has found for a job. Its measure is the hops that an average
 * byte travels.
 */
final class ProposedPlacement {
  /** The job's own options that a hostfile replaces. */
  static final List<String> REPLACED_OPTIONS =
      List.of("rank-map-bychip", "rank-map-bynode", "rank-map-hostfile");

  /** Saving a smaller fraction of the hops is not worth a second run. */
  private static final double LEAST_GAIN = 0.01;

  private final Slots slots;
  private final int[] slotOfRank;
  private final double hopsBefore;
  private final double hopsAfter;

  private ProposedPlacement(Slots slots, int[] slotOfRank, double hopsBefore, double hopsAfter) {
    this.slots = slots;
    this.slotOfRank = slotOfRank;
    this.hopsBefore = hopsBefore;
    this.hopsAfter = hopsAfter;
  }

  /** Throws {@link BadInput} if no launch is placed by the job's rank map. */
  static ProposedPlacement search(Job job, List<LaunchProfile> launches) {
    int[] nodes = nodeOfRank(job);
    List<LaunchProfile> mapped =
        launches.stream()
            .filter(
                launch ->
                    Arrays.equals(
                        launch.placement().nodes(),
                        Arrays.copyOf(nodes, Math.min(nodes.length, launch.placement().ranks()))))
            .toList();
    if (mapped.isEmpty()) {
      throw new BadInput(
          launches.isEmpty()
              ? "the job ran no MPI program, so there is nothing to place. Give a script that calls"
                  + " mpiexec."
              : "a hostfile would not place this job's ranks, since each launch has a VCOORD file,"
                  + " several programs or a spawn. Try the job without those.");
    }
    return search(job, Traffic.of(mapped));
  }

  /** Starts from the job's own placement or from an embedded grid, and anneals the better. */
  static ProposedPlacement search(Job job, Traffic traffic) {
    int[] nodes = nodeOfRank(job);
    Slots slots = new Slots(job, nodes);
    int[] now = slots.slotsOf(Arrays.copyOf(nodes, traffic.ranks()));
    Comparator<int[]> byHops = Comparator.comparingDouble(each -> traffic.meanHops(slots, each));
    List<int[]> starts = new ArrayList<>(List.of(now));
    TrafficGrid.find(traffic)
        .flatMap(grid -> GridEmbedding.best(grid, traffic, slots).stream())
        .forEach(starts::add);
    int[] start = Collections.min(starts, byHops);
    List<int[]> found = new ArrayList<>(List.of(start));
    if (!traffic.isOptimal(slots, start)) {
      Stream.of(
              Annealing.refining(traffic, slots, start), Annealing.exploring(traffic, slots, start))
          .parallel()
          .map(Annealing::run)
          .forEachOrdered(found::add);
    }
    int[] best = Collections.min(found, byHops);
    return new ProposedPlacement(
        slots, best, traffic.meanHops(slots, now), traffic.meanHops(slots, best));
  }

  private static int[] nodeOfRank(Job job) {
    return job.rankMap().nodesFor(new int[] {job.rankMap().processes()});
  }

  double hopsBefore() {
    return hopsBefore;
  }

  double hopsAfter() {
    return hopsAfter;
  }

  boolean isShorter() {
    return hopsAfter < hopsBefore * (1 - LEAST_GAIN);
  }

  /** The hostfile has a line for each rank, and then one for each slot that is left. */
  String hostfile() {
    BitSet taken = new BitSet();
    Arrays.stream(slotOfRank).forEach(taken::set);
    return IntStream.concat(
            Arrays.stream(slotOfRank),
            IntStream.range(0, slots.count()).filter(slot -> !taken.get(slot)))
        .mapToObj(
            slot ->
                Arrays.stream(slots.shape().coordinates(slots.position(slot)))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",", "(", ")\n")))
        .collect(Collectors.joining());
  }

  /**
   * The parameters of {@code --mpi} that use the hostfile. Only {@code rank-map-bynode} lets a file
   * name a node twice.
   */
  String parameters(Path file) {
    return (slots.perNode() > 1 ? "rank-map-bynode," : "") + "rank-map-hostfile=" + file;
  }
}
