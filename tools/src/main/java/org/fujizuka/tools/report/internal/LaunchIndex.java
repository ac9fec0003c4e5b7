package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.runtime.result.LaunchFiles;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.Timelines;

/**
 * Every rank, node, link and file of a launch, for the page's search. Each list has an element for
 * each, and a {@code timelines} has their rows as {@link Timelines} writes them.
 */
record LaunchIndex(int launch, Nodes nodes, Ranks ranks, Links links, Files files) {
  private static final int MOST_FILES = 200_000;

  /** A row's stretches: how many, and the length of each but the last. */
  record Rows(int bins, double binSeconds, String digits) {
    static Rows of(Timelines timelines, String digits) {
      return new Rows(timelines.bins(), timelines.binSeconds(), digits);
    }
  }

  /**
   * The job's nodes, and the others whose links it uses.
   *
   * @param coordinates in the job's shape, or empty for another node
   */
  record Nodes(List<String> ids, List<String> coordinates, List<String> physical) {}

  /**
   * {@code timelines} has three rows for each rank: computation, waiting and I/O.
   *
   * @param nodes each rank's index among the nodes
   * @param times each rank's seconds, as in {@link Numbers#of}
   * @param functions where a native rank computes longest, by rank
   */
  record Ranks(int[] nodes, List<double[]> times, List<String> functions, Rows timelines) {}

  /** For each node, one link in each direction. {@code loads} are in thousandths of the launch. */
  record Links(List<String> directions, int[] loads, Rows timelines) {}

  /** One path, with the seconds of all ranks in its calls, and the lowest of those ranks. */
  record File(
      String path,
      String area,
      int rank,
      double seconds,
      long calls,
      long writtenBytes,
      long readBytes) {}

  /** The slowest first. */
  record Files(List<File> paths, int leftOut, Rows timelines) {}

  static LaunchIndex of(LaunchProfile launch, Job job) {
    Block block = job.allocation().block();
    Routes routes = new Routes(block);
    int ports = routes.ports();
    int[] positions = new int[block.nodes()];
    Arrays.fill(positions, -1);
    IntStream.range(0, job.allocation().nodes().length)
        .forEach(at -> positions[job.allocation().nodes()[at]] = at);
    int[] nodes =
        IntStream.range(0, block.nodes())
            .filter(
                node ->
                    positions[node] >= 0
                        || IntStream.range(node * ports, (node + 1) * ports)
                            .anyMatch(link -> launch.load(link) > 0))
            .toArray();
    return new LaunchIndex(
        launch.number(),
        new Nodes(
            Arrays.stream(nodes).mapToObj(job::nodeId).toList(),
            Arrays.stream(nodes)
                .mapToObj(
                    node ->
                        positions[node] < 0
                            ? ""
                            : Numbers.coordinates(
                                job.allocation().shape().coordinates(positions[node])))
                .toList(),
            Arrays.stream(nodes)
                .mapToObj(node -> Numbers.coordinates(block.coordinates(node)))
                .toList()),
        ranks(launch, nodes),
        new Links(
            IntStream.range(0, ports).mapToObj(routes::portName).toList(),
            Arrays.stream(nodes)
                .flatMap(node -> IntStream.range(node * ports, (node + 1) * ports))
                .map(link -> (int) Math.round(1000 * launch.load(link)))
                .toArray(),
            Rows.of(
                launch.linkTimelines(),
                Arrays.stream(nodes)
                    .mapToObj(node -> launch.linkTimelines().text(node * ports, ports))
                    .collect(Collectors.joining()))),
        files(launch.files()));
  }

  private static Ranks ranks(LaunchProfile launch, int[] nodes) {
    int ranks = launch.placement().ranks();
    return new Ranks(
        IntStream.range(0, ranks)
            .map(rank -> Arrays.binarySearch(nodes, launch.placement().node(rank)))
            .toArray(),
        launch.times().stream().map(Numbers::of).toList(),
        IntStream.range(0, ranks)
            .mapToObj(rank -> LaunchSections.functionsOf(launch, rank).orElse(""))
            .toList(),
        Rows.of(
            launch.rankTimelines(),
            launch.rankTimelines().text(0, Recorded.BINNED.size() * ranks)));
  }

  private static Files files(LaunchFiles files) {
    List<File> paths =
        files.all().stream()
            .limit(MOST_FILES)
            .map(
                use ->
                    new File(
                        use.path(),
                        LaunchSections.areaOf(use.area()),
                        use.rank(),
                        Numbers.rounded(use.seconds()),
                        use.calls(),
                        use.writtenBytes(),
                        use.readBytes()))
            .toList();
    return new Files(
        paths,
        files.all().size() - paths.size(),
        Rows.of(files.timelines(), files.timelines().text(0, paths.size())));
  }
}
