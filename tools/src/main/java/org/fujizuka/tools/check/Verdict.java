package org.fujizuka.tools.check;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Internals;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.JsonResult;
import org.fujizuka.tools.internal.Refusals;

/** What a {@link Check} has found. */
public final class Verdict {
  private final String name;
  private final JobReport report;
  private final List<String> summary;

  Verdict(String name, JobReport report, List<String> summary) {
    this.name = name;
    this.report = report;
    this.summary = List.copyOf(summary);
  }

  /**
   * Writes verdicts as {@code fujizuka check --json} does. It replaces no file but an earlier
   * result.
   *
   * @throws IllegalArgumentException if there is no verdict, or that file cannot be written
   */
  public static void writeJson(Path file, List<Verdict> verdicts) {
    if (verdicts.isEmpty()) {
      throw new IllegalArgumentException("give at least one verdict to write");
    }
    List<JobReport> reports = verdicts.stream().map(verdict -> verdict.report).toList();
    Refusals.asIllegalArgument(() -> JsonResult.writeVerdicts(file, reports));
  }

  /** The name of the submission. */
  public String name() {
    return name;
  }

  /** Whether PJM would queue the job. It may still fail. */
  public boolean isAccepted() {
    return report.outcome() != JobStatus.REFUSED;
  }

  /** Whether the job is accepted, and then certain to fail. */
  public boolean wouldFail() {
    return isAccepted()
        && findings().stream().anyMatch(each -> each.severity() == Finding.Severity.ERROR);
  }

  /** What {@code fujizuka check} exits with: 2 if it is refused, 1 if it would fail, or else 0. */
  public int exitStatus() {
    return wouldFail() ? 1 : report.exitStatus();
  }

  /** Refusals first, then errors, then warnings, each in the order of their lines. */
  public List<Finding> findings() {
    return report.findings().entries().stream()
        .map(Internals::findingOf)
        .sorted(Comparator.comparing(Finding::severity).thenComparingInt(Finding::line))
        .toList();
  }

  /** PJM's {@code NODE NUM (REQUIRE)}, such as {@code 3:3x1x1}; empty if the job is refused. */
  public String requestedNodes() {
    return report.allocation().map(Allocation::require).orElse("");
  }

  /** PJM's {@code NODE NUM (ALLOC)}, such as {@code 12:2x3x2}; empty if the job is refused. */
  public String allocatedNodes() {
    return report.allocation().map(Allocation::alloc).orElse("");
  }

  /** What the job is charged if it runs to its elapse limit, idle nodes included; 0 if refused. */
  public double nodeHoursAtLimit() {
    return report.job().map(job -> job.chargedHours() * job.allocation().allocated()).orElse(0.0);
  }

  /**
   * The lines that describe an accepted job's nodes, cost, ranks, memory and storage. They are
   * meant for people, so their wording may change.
   */
  public List<String> summary() {
    return summary;
  }

  @Override
  public String toString() {
    return name
        + (isAccepted() ? ": accepted" : ": refused")
        + (wouldFail() ? ", but it would fail" : "")
        + findings().stream().map(finding -> "\n" + finding).collect(Collectors.joining());
  }
}
