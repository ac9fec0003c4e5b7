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
import org.fujizuka.runtime.launch.LaunchProfile;

/**
 * The best placement that the search has found for a job. Its measure is the hops that an average
 * byte travels.
 */
public final class PlacementSearch {
  /** The job's own options that a hostfile takes the place of. */
  public static final List<String> REPLACED =
      List.of("rank-map-bychip", "rank-map-bynode", "rank-map-hostfile");

  /** A smaller part of the hops is not worth a run. */
  private static final double LEAST_GAIN = 0.01;

  private final Slots berths;
  private final int[] seats;
  private final double hopsBefore;
  private final double hopsAfter;

  private PlacementSearch(Slots berths, int[] seats, double hopsBefore, double hopsAfter) {
    this.berths = berths;
    this.seats = seats;
    this.hopsBefore = hopsBefore;
    this.hopsAfter = hopsAfter;
  }

  /** Throws {@link BadInput} if no launch is placed by the job's rank map. */
  public static PlacementSearch of(Job job, List<LaunchProfile> launches) {
    int[] nodes = job.rankMap().nodesFor(new int[] {job.rankMap().processes()});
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
    Traffic traffic = Traffic.of(mapped);
    Slots berths = new Slots(job, nodes);
    int[] now = berths.seatsOf(Arrays.copyOf(nodes, traffic.ranks()));
    Comparator<int[]> byHops = Comparator.comparingDouble(each -> traffic.meanHops(berths, each));
    List<int[]> starts = new ArrayList<>(List.of(now));
    TrafficGrid.find(traffic)
        .flatMap(grid -> GridEmbedding.best(grid, traffic, berths).stream())
        .forEach(starts::add);
    int[] start = Collections.min(starts, byHops);
    List<int[]> found = new ArrayList<>(List.of(start));
    if (!traffic.isTight(berths, start)) {
      Stream.of(Annealing.polish(traffic, berths, start), Annealing.melt(traffic, berths, start))
          .parallel()
          .map(Annealing::run)
          .forEachOrdered(found::add);
    }
    int[] best = Collections.min(found, byHops);
    return new PlacementSearch(
        berths, best, traffic.meanHops(berths, now), traffic.meanHops(berths, best));
  }

  public double hopsBefore() {
    return hopsBefore;
  }

  public double hopsAfter() {
    return hopsAfter;
  }

  public boolean isShorter() {
    return hopsAfter < hopsBefore * (1 - LEAST_GAIN);
  }

  /** A line for each rank, and then for each seat that is left. */
  public String hostfile() {
    BitSet taken = new BitSet();
    Arrays.stream(seats).forEach(taken::set);
    return IntStream.concat(
            Arrays.stream(seats),
            IntStream.range(0, berths.seats()).filter(seat -> !taken.get(seat)))
        .mapToObj(
            seat ->
                Arrays.stream(berths.shape().coordinates(berths.position(seat)))
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",", "(", ")\n")))
        .collect(Collectors.joining());
  }

  /**
   * What {@code --mpi} needs to use it. Only {@code rank-map-bynode} lets a file name a node twice.
   */
  public String parameters(Path file) {
    return (berths.perNode() > 1 ? "rank-map-bynode," : "") + "rank-map-hostfile=" + file;
  }
}
