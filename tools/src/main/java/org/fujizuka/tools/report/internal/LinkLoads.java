package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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

  LinkLoads(LaunchProfile launch, RecordedJob recorded) {
    this.launch = launch;
    job = recorded.job();
    routes = new Routes(job.allocation().block());
  }

  private IntStream used() {
    return IntStream.range(0, launch.links()).filter(link -> launch.load(link) > 0);
  }

  /** The busiest link of all, in words. */
  Optional<String> busiest() {
    return busiestOf(used()).stream()
        .mapToObj(
            link ->
                name(link)
                    + ", which is busy for "
                    + Numbers.percent(launch.load(link))
                    + " of the launch")
        .findAny();
  }

  /** Of equal ones, the first. */
  private OptionalInt busiestOf(IntStream links) {
    return links.reduce((one, other) -> launch.load(other) > launch.load(one) ? other : one);
  }

  /** The busiest link in use that leaves one of the job's own nodes. */
  OptionalInt busiestOfJob() {
    BitSet own = new BitSet();
    Arrays.stream(job.allocation().nodes()).forEach(own::set);
    return busiestOf(used().filter(link -> own.get(nodeOf(link))));
  }

  int nodeOf(int link) {
    return link / routes.ports();
  }

  /** Its node's ID and its direction, by which the page finds it. */
  String name(int link) {
    return job.nodeId(nodeOf(link)) + " " + routes.portName(link % routes.ports());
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
    return List.of(
        name(link),
        Numbers.coordinates(job.allocation().block().coordinates(nodeOf(link))),
        Numbers.percent(launch.load(link)));
  }
}
