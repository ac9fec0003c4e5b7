package org.fujizuka.tools.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.Elapse;
import org.fujizuka.jobs.placement.RankMap;
import org.fujizuka.mpi.internal.endpoint.MemoryEstimate;

/** What {@code check} says of an accepted job: its nodes, its ranks, its memory and its SSD. */
final class JobSummary {

  private static final int MOST_LISTED = 20;

  private final Job job;
  private final LaunchSettings launches;
  private final Findings findings;
  private final Allocation allocation;
  private final List<String> lines = new ArrayList<>();

  private JobSummary(Job job, LaunchSettings launches, Findings findings) {
    this.job = job;
    this.launches = launches;
    this.findings = findings;
    allocation = job.allocation();
  }

  /** Warnings and errors that come up on the way go to the findings. */
  static JobSummary of(Job job, LaunchSettings launches, Findings findings) {
    JobSummary summary = new JobSummary(job, launches, findings);
    summary.nodes();
    summary.adviseOnShape();
    summary.ranks();
    summary.storage();
    summary.notJudged();
    return summary;
  }

  Job job() {
    return job;
  }

  List<String> lines() {
    return lines;
  }

  private void storage() {
    Llio llio = job.llio();
    row(
        "LLIO",
        "%s in /local, %s in /share and %s of cache, for each node",
        Sizes.text(llio.localBytes()),
        Sizes.text(llio.sharedBytes()),
        Sizes.text(llio.cacheBytes()));
  }

  private void notJudged() {
    if (!job.options().administrative().isEmpty()) {
      row("site", "not judged here: %s", String.join(" ", job.options().administrative()));
    }
    if (!launches.unreadLines().isEmpty()) {
      row(
          "unread",
          "line %s%s: only a run, or Fugaku's files, would tell",
          launches.unreadLines().stream()
              .limit(MOST_LISTED)
              .map(String::valueOf)
              .collect(Collectors.joining(", ")),
          launches.unreadLines().size() > MOST_LISTED ? " and more" : "");
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
  private void row(String title, String format, Object... values) {
    lines.add(
        String.format(Locale.ROOT, "  %-8s", title) + String.format(Locale.ROOT, format, values));
  }

  private void nodes() {
    int idle = allocation.allocated() - allocation.shape().count();
    double hours = job.chargedHours();
    row(
        "group",
        "%s, for up to %s%s",
        job.group(),
        Elapse.clock(job.elapseSeconds(), 1),
        job.elapse().isRange()
            ? ", scheduled and charged for " + Elapse.clock(job.elapse().scheduledSeconds(), 1)
            : "");
    row(
        "nodes",
        "%s requested, %s allocated%s%s%s",
        allocation.require(),
        allocation.alloc(),
        allocation.isRotated() ? ", rotated" : "",
        idle > 0 ? ", " + idle + " idle" : "",
        allocation.caveat().isEmpty() ? "" : " (" + allocation.caveat() + ")");
    row(
        "cost",
        "%.1f node-hours at the limit%s",
        hours * allocation.allocated(),
        idle > 0 ? String.format(Locale.ROOT, ", %.1f of them for idle nodes", hours * idle) : "");
    job.cheaper()
        .best()
        .ifPresent(
            offer ->
                row(
                    "cheaper",
                    "node=%s has %d nodes and is allocated %d",
                    offer.shape(),
                    offer.shape().count(),
                    offer.allocated()));
    if (idle > 0 && allocation.shape().count() >= job.machine().site().largeJobNodes()) {
      findings.warn(
          job.options().lineOf("node"),
          String.format(
              Locale.ROOT,
              "%d nodes are allocated and %d used, which wastes up to %.1f node-hours. Ask for"
                  + " whole shelves, such as %s.",
              allocation.allocated(),
              allocation.shape().count(),
              hours * idle,
              allocation.alloc().replaceFirst("^\\d+:", "node=")));
    }
  }

  private void adviseOnShape() {
    int line = job.options().lineOf("node");
    Shape shape = allocation.shape();
    if (shape.count() >= job.machine().site().largeJobNodes()
        && shape.dimensions() < job.machine().topology().logicalAxes().size()) {
      findings.warn(
          line,
          "a large job with no 3D shape forgoes the collectives' 3D algorithms. Write node=XxYxZ if"
              + " the program allows.");
    }
    if (shape.count() > job.machine().site().usualMostNodes()) {
      findings.warn(
          line,
          "the site's limit for "
              + job.group()
              + " may be below "
              + shape.count()
              + " nodes. See pjacl on Fugaku.");
    }
  }

  private void ranks() {
    RankMap map = job.rankMap();
    Processor processor = job.machine().processor();
    row(
        "ranks",
        "%d, up to %d a node with %d cores each%s",
        map.processes(),
        map.perNode(),
        processor.cores() / map.perNode(),
        launches.threads().map(count -> "; OMP_NUM_THREADS=" + count).orElse(""));
    MemoryEstimate each =
        MemoryEstimate.of(job.machine(), launches.mca(), map.place(map.processes()));
    long least = each.leastBytes() * map.perNode();
    long most = each.mostBytes() * map.perNode();
    row(
        "memory",
        "MPI takes %s of a node, or %s if all ranks talk to all; that leaves %s or %s",
        Sizes.text(least),
        Sizes.text(most),
        Sizes.text(Math.max(0, job.usableMemoryBytes() - least)),
        Sizes.text(Math.max(0, job.usableMemoryBytes() - most)));
    if (least > job.usableMemoryBytes()) {
      findings.error(
          "MPI_Init alone needs "
              + Sizes.text(least)
              + " of a node, and the job has "
              + Sizes.text(job.usableMemoryBytes())
              + ". Raise -L node-mem, lower --llio cn-cache-size, or use fewer ranks a node.");
    } else if (most > job.usableMemoryBytes()) {
      findings.warn(
          "MPI alone would fill a node if every rank talked to every other. Use fewer ranks a node,"
              + " or set common_tofu_memory_limit.");
    }
  }
}
