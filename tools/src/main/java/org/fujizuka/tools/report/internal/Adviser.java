package org.fujizuka.tools.report.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.runtime.launch.LaunchProfile;

/** Finds what is worth trying, in a job and in its longest launch. */
final class Adviser {
  /** A smaller part of the time is not worth advice. */
  private static final double NOTABLE = 0.2;

  private static final double UNEVEN = 1.25;
  private static final double FAR_HOPS = 2;
  private static final double BUSY = 0.5;
  private static final double NEARLY_FULL = 0.8;

  private final ReportedJob subject;
  private final Job job;
  private final List<Advice> advice = new ArrayList<>();

  Adviser(ReportedJob subject, Job job) {
    this.subject = subject;
    this.job = job;
  }

  /** The waiting of a job that did not complete is only the echo of its failure. */
  List<Advice> advice() {
    Optional<LaunchProfile> longest =
        subject.totals().profile().kept().stream()
            .max(Comparator.comparingLong(LaunchProfile::lengthPs));
    longest
        .filter(_ -> subject.status().matches("completed|elapse-limit"))
        .ifPresent(this::onLaunch);
    onMemory();
    longest.ifPresent(_ -> onCharge());
    return advice;
  }

  private void add(String title, String remedy, Object... evidence) {
    advice.add(
        new Advice(
            title,
            Arrays.stream(evidence).map(String::valueOf).collect(Collectors.joining()),
            remedy));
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
    if (collective.isPresent() && collective.get().algorithms().size() > 1) {
      add(
          "Try other algorithms for " + longest.call(),
          "Run `fujizuka compare SCRIPT --vary mca.coll_select_"
              + collective.get().key()
              + "_algorithm=-,"
              + job.machine().mca().algorithms(collective.get()).collect(Collectors.joining(","))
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
        subject.totals().profile().sios().stream()
            .mapToDouble(sio -> sio.ssdPs() / (double) subject.elapsedPs())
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
    if (subject.totals().peakBytes() > NEARLY_FULL * limit) {
      add(
          "Leave more memory free",
          "Run fewer ranks on a node, or cap the library with common_tofu_memory_limit.",
          "The fullest node holds ",
          Sizes.text(subject.totals().peakBytes()),
          " of ",
          Sizes.text(limit),
          ".");
    }
  }

  private void onCharge() {
    long used =
        subject.totals().profile().kept().stream()
            .flatMapToInt(launch -> launch.placement().usedNodes())
            .distinct()
            .count();
    if (used < (1 - NOTABLE) * job.allocation().allocated()
        && subject.totals().profile().launches() == subject.totals().profile().kept().size()) {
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
