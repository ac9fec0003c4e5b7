package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.Job;
import org.fujizuka.runtime.result.LaunchProfile;

/** The load of each link: the fraction of a launch's time for which it was busy. */
final class LinkLoads {
  private static final int MOST_LISTED = 8;

  private final LaunchProfile launch;
  private final Job job;
  private final Routes routes;

  LinkLoads(LaunchProfile launch, Job job) {
    this.launch = launch;
    this.job = job;
    routes = new Routes(job.allocation().block());
  }

  private IntStream used() {
    return IntStream.range(0, launch.links()).filter(link -> launch.load(link) > 0);
  }

  /** The loads of the links that carried anything. */
  DoubleSummaryStatistics all() {
    return used().mapToDouble(launch::load).summaryStatistics();
  }

  /** The load of the busiest link that leaves a node. */
  double ofNode(int node) {
    return IntStream.range(node * routes.ports(), (node + 1) * routes.ports())
        .mapToDouble(launch::load)
        .max()
        .orElse(0);
  }

  LinkView view() {
    List<DoubleSummaryStatistics> byPort =
        IntStream.range(0, routes.ports())
            .mapToObj(
                port ->
                    used()
                        .filter(link -> link % routes.ports() == port)
                        .mapToDouble(launch::load)
                        .summaryStatistics())
            .toList();
    return new LinkView(
        IntStream.range(0, routes.ports()).mapToObj(routes::portName).toList(),
        byPort.stream().mapToDouble(each -> Numbers.rounded(each.getAverage())).toArray(),
        byPort.stream().mapToDouble(each -> Numbers.rounded(Math.max(0, each.getMax()))).toArray(),
        used()
            .boxed()
            .sorted(Comparator.comparingDouble(link -> -launch.load(link)))
            .limit(MOST_LISTED)
            .map(this::describe)
            .toList());
  }

  private List<String> describe(int link) {
    int node = link / routes.ports();
    return List.of(
        job.nodeId(node),
        Arrays.stream(job.allocation().block().coordinates(node))
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(",", "(", ")")),
        routes.portName(link % routes.ports()),
        Numbers.percent(launch.load(link)));
  }
}
