package org.fujizuka.tools.placement;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.runtime.submission.Work;

/**
 * The best placement that the search has found for a job. Its measure is the hops that an average
 * byte travels.
 */
public final class ProposedPlacement {
  /** The job's own options that a hostfile replaces. */
  public static final List<String> REPLACED_OPTIONS =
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
  public static ProposedPlacement search(Job job, List<LaunchProfile> launches) {
    List<LaunchProfile> mapped = placedByRankMap(job, launches);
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

  /**
   * What searches for the traffic of these launches in any shape of their job, if it places any.
   */
  public static Optional<Function<Job, ProposedPlacement>> searchFor(
      Job job, List<LaunchProfile> launches) {
    return Optional.of(placedByRankMap(job, launches))
        .filter(mapped -> !mapped.isEmpty())
        .map(mapped -> shaped -> search(shaped, Traffic.of(mapped)));
  }

  private static List<LaunchProfile> placedByRankMap(Job job, List<LaunchProfile> launches) {
    int[] nodes = nodeOfRank(job);
    return launches.stream()
        .filter(
            launch ->
                Arrays.equals(
                    launch.placement().nodes(),
                    Arrays.copyOf(nodes, Math.min(nodes.length, launch.placement().ranks()))))
        .toList();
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

  public double hopsBefore() {
    return hopsBefore;
  }

  public double hopsAfter() {
    return hopsAfter;
  }

  public boolean isShorter() {
    return hopsAfter < hopsBefore * (1 - LEAST_GAIN);
  }

  /** The hostfile has a line for each rank, and then one for each slot that is left. */
  public String hostfile() {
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

  /** Runs a job with a draft of the hostfile, which is gone afterwards. */
  public <T> T trying(JobSpec spec, BiFunction<JobSpec, Path, T> run) {
    // In the job's directory a bare name will do, whatever characters its path has that --mpi
    // cannot take. Any other job must not write to the working directory.
    Path name = Path.of(".fujizuka-" + UUID.randomUUID() + ".hostfile");
    Path named =
        spec.hasScript()
                || (spec.chosenDirectory().isPresent() && spec.work() instanceof Work.Loaded)
            ? name
            : Path.of(System.getProperty("java.io.tmpdir")).resolve(name).toAbsolutePath();
    Path draft = Scratch.watch(spec.directory().resolve(named));
    try {
      AtomicFile.write(draft, out -> out.write(hostfile()));
      Variation mapped = Variation.ofOptions(List.of("--mpi", parameters(named)), REPLACED_OPTIONS);
      return run.apply(spec.varied(mapped, spec.chance(), spec.recording()), named);
    } finally {
      Scratch.remove(draft);
    }
  }

  /**
   * The parameters of {@code --mpi} that use the hostfile. Only {@code rank-map-bynode} lets a file
   * name a node twice.
   */
  public String parameters(Path file) {
    return (slots.perNode() > 1 ? "rank-map-bynode," : "") + "rank-map-hostfile=" + file;
  }
}
