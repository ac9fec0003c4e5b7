package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * Writes the section "What to try": advice on a job and on its longest launch, each with the
 * figures that speak for it.
 */
final class Adviser {
  /** A smaller fraction of a rank's time, or of the job's nodes, is not worth advice. */
  private static final double NOTABLE = 0.2;

  /** Work is uneven if the slowest rank computes for so many times the mean. */
  private static final double UNEVEN = 1.25;

  /** Partners are far apart if a byte that leaves its node travels more hops than this. */
  private static final double FAR_HOPS = 2;

  /** A link or an SSD is busy if it works for more than this fraction of the time. */
  private static final double BUSY = 0.5;

  /** A node is nearly full above this fraction of its memory. */
  private static final double NEARLY_FULL = 0.8;

  private final RecordedJob recorded;
  private final Job job;
  private final Section section = new Section("What to try");

  private Adviser(RecordedJob recorded) {
    this.recorded = recorded;
    job = recorded.job();
  }

  static Section section(RecordedJob recorded) {
    return new Adviser(recorded).advise();
  }

  private Section advise() {
    Optional<LaunchProfile> longest = recorded.longestLaunch();
    // In a job that failed, ranks wait because of the failure, so their times mean nothing.
    longest
        .filter(_ -> recorded.status().matches("completed|elapse-limit"))
        .ifPresent(this::onLaunch);
    if (recorded.status().matches("completed|elapse-limit")) {
      CodeAdviser.addTo(section, recorded);
    }
    onMemory();
    longest.ifPresent(_ -> onCharge());
    return section;
  }

  private void add(String title, String remedy, Object... evidence) {
    section
        .heading(title)
        .textWithCode(
            Arrays.stream(evidence).map(String::valueOf).collect(Collectors.joining())
                + " "
                + remedy);
  }

  private void onLaunch(LaunchProfile launch) {
    LaunchProfile.Times mean = launch.mean(0, launch.placement().ranks());
    if (mean.waiting() > NOTABLE * mean.total()) {
      onBalance(launch, mean);
      onWaiting(launch, mean);
      onLinks(new LinkLoads(launch, job).all());
    }
    if (mean.io() > NOTABLE * mean.total()) {
      onStorage(mean);
    }
    if (mean.library() > 2 * NOTABLE * mean.total()) {
      add(
          "Send fewer, larger messages",
          "Pack what goes to one rank into one message.",
          "The library's own work takes ",
          Numbers.percent(mean.library() / mean.total()),
          " of a rank's time, for ",
          Numbers.count(Arrays.stream(launch.messagesByHops()).sum() / launch.placement().ranks()),
          " messages a rank.");
    }
  }

  private void onBalance(LaunchProfile launch, LaunchProfile.Times mean) {
    int slowest =
        Numbers.greatest(
                launch.times().size(),
                launch.times().size(),
                rank -> launch.times().get(rank).computation())
            .findFirst()
            .orElseThrow();
    double most = launch.times().get(slowest).computation();
    if (most > UNEVEN * mean.computation()
        && most - mean.computation() > NOTABLE * mean.waiting()) {
      add(
          "Even out the work",
          "Give the slowest ranks less of it. The others wait for them.",
          "Rank ",
          slowest,
          " computes for ",
          Numbers.seconds(most),
          ", and the mean rank for ",
          Numbers.seconds(mean.computation()),
          ".");
    }
  }

  private void onWaiting(LaunchProfile launch, LaunchProfile.Times mean) {
    Recorded.Wait longest = launch.waits().getFirst();
    double part = longest.total() / launch.placement().ranks() / mean.total();
    String evidence =
        "Ranks wait in " + longest.call() + " for " + Numbers.percent(part) + " of their time";
    long[] bytes = launch.bytesByHops();
    double hops =
        IntStream.range(1, bytes.length)
                .mapToDouble(distance -> (double) distance * bytes[distance])
                .sum()
            / Math.max(1, Arrays.stream(bytes).skip(1).sum());
    Optional<Collective> collective =
        Arrays.stream(Collective.values())
            .filter(each -> longest.call().equals("MPI_" + each.title()))
            .findAny();
    boolean betweenTwo = longest.call().matches("MPI_(.?[sS]end.*|Recv|Wait.*|Test.*|.*[pP]robe)");
    if (collective.isPresent() && Algorithms.ALL.of(collective.get()).size() > 1) {
      add(
          "Try other algorithms for " + longest.call(),
          "Run `fujizuka compare SCRIPT --vary mca.coll_select_"
              + collective.get().key()
              + "_algorithm=-,"
              + String.join(
                  ",", Algorithms.ALL.names(job.machine().mca().family(), collective.get()))
              + "`.",
          evidence,
          ".");
    } else if (betweenTwo && hops > FAR_HOPS) {
      add(
          "Bring the ranks that talk nearer to each other",
          "Run `fujizuka map SCRIPT`.",
          evidence,
          String.format(Locale.ROOT, ", and a byte that leaves its node travels %.1f hops.", hops));
    } else if (betweenTwo && mean.computation() > NOTABLE * mean.waiting()) {
      add(
          "Compute while the messages travel",
          "Post them first, and call MPI_Test now and then while you compute what does not need"
              + " them.",
          evidence,
          ", and compute for ",
          Numbers.percent(mean.computation() / mean.total()),
          ".");
    }
  }

  private void onLinks(DoubleSummaryStatistics loads) {
    if (loads.getMax() > BUSY) {
      boolean few = loads.getMax() > 2 * loads.getAverage();
      add(
          few ? "A few links hold the job up" : "The links are the limit",
          few
              ? "Spread the traffic: try other shapes with `fujizuka compare SCRIPT --vary"
                  + " node=...`."
              : "Send fewer bytes, or send them over fewer hops.",
          "The busiest link works for ",
          Numbers.percent(loads.getMax()),
          " of the launch, and the mean of those in use for ",
          Numbers.percent(loads.getAverage()),
          ".");
    }
  }

  private void onStorage(LaunchProfile.Times mean) {
    DoubleSummaryStatistics busy =
        recorded.totals().profile().sios().stream()
            .mapToDouble(sio -> sio.ssdPs() / (double) recorded.elapsedPs())
            .summaryStatistics();
    double most = Math.max(0, busy.getMax());
    String remedy =
        most < BUSY
            ? "The SSDs have time to spare. Use fewer and larger calls, keep scratch files in"
                + " /local, and try `fujizuka compare SCRIPT --vary async-close=on,off`."
            : most > 2 * busy.getAverage()
                ? "Few SIOs do the work. Write from more nodes, or raise `--llio stripe-count`."
                : "The SSDs are the limit. Write less, or on more nodes, which bring more SIOs.";
    add(
        "Spend less time on I/O",
        remedy,
        "File calls take ",
        Numbers.percent(mean.io() / mean.total()),
        " of a rank's time. The busiest SIO's SSD works for ",
        Numbers.percent(most),
        " of the job.");
  }

  private void onMemory() {
    long limit = job.machine().processor().usableMemoryBytes();
    if (recorded.totals().peakBytes() > NEARLY_FULL * limit) {
      add(
          "Leave more memory free",
          "Run fewer ranks on a node, or cap the library with common_tofu_memory_limit.",
          "The fullest node holds ",
          Sizes.text(recorded.totals().peakBytes()),
          " of ",
          Sizes.text(limit),
          ".");
    }
  }

  private void onCharge() {
    long used =
        recorded.launches().stream()
            .flatMapToInt(launch -> launch.placement().usedNodes())
            .distinct()
            .count();
    if (used < (1 - NOTABLE) * job.allocation().allocated()
        && recorded.totals().profile().launches() == recorded.launches().size()) {
      add(
          "Pay for fewer idle nodes",
          "Ask for fewer, or for a shape that is not rounded up. `fujizuka check SCRIPT` names"
              + " some.",
          "The job is charged for ",
          job.allocation().allocated(),
          " nodes, and has ranks on ",
          used,
          ".");
    }
  }
}
