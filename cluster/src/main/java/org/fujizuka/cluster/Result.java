package org.fujizuka.cluster;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Totals;

/** What came of a {@link Scenario}. The same scenario always gives the same result. */
public final class Result {
  private final Outcome outcome;
  private final double seconds;
  private final double waitedSeconds;
  private final String requested;
  private final String allocated;
  private final long messages;
  private final long events;
  private final Map<String, Long> protocols;
  private final String digest;
  private final List<Finding> findings;
  private final CapturedOutput output;
  private final List<String> lostFiles;
  private final String llioPerf;
  private final double storageDelaySeconds;

  Result(
      JobStatus status,
      Optional<Allocation> allocation,
      Optional<JobRun> run,
      Findings findings,
      CapturedOutput output) {
    Totals totals = run.map(JobRun::totals).orElseGet(() -> new Totals(0));
    outcome = Outcome.valueOf(status.name());
    llioPerf = run.flatMap(each -> each.storage().profile()).orElse("");
    waitedSeconds = Picos.toSeconds(run.map(JobRun::waitedPs).orElse(0L));
    lostFiles = List.copyOf(totals.storage().lost().keySet());
    storageDelaySeconds = totals.hindrance().totalNanos() / 1e9;
    this.output = output;
    this.findings = findings.entries().stream().map(Finding::new).toList();
    seconds = Picos.toSeconds(run.map(JobRun::elapsedPs).orElse(0L));
    requested = allocation.map(Allocation::require).orElse("");
    allocated = allocation.map(Allocation::alloc).orElse("");
    messages = totals.messages();
    events = totals.events();
    protocols = totals.protocols();
    digest = totals.digest();
  }

  public Outcome outcome() {
    return outcome;
  }

  /** The job's virtual time, from its start to its end. */
  public double seconds() {
    return seconds;
  }

  /** The virtual time that the job spent in the queue. */
  public double waitedSeconds() {
    return waitedSeconds;
  }

  /** PJM's {@code NODE NUM (REQUIRE)}, such as {@code 3:3x1x1}; empty if PJM refused the job. */
  public String requestedNodes() {
    return requested;
  }

  /** PJM's {@code NODE NUM (ALLOC)}, such as {@code 12:2x3x2}; empty if PJM refused the job. */
  public String allocatedNodes() {
    return allocated;
  }

  /** The messages that crossed the network, control messages included. */
  public long messages() {
    return messages;
  }

  /**
   * Those of each kind, such as {@code eager} or {@code rendezvous_data}. Later releases may add
   * kinds.
   */
  public Map<String, Long> messagesByProtocol() {
    return protocols;
  }

  /** The deliveries and hops that the emulator handled. */
  public long events() {
    return events;
  }

  /** A hash of the time, sender and receiver of every delivery. */
  public String digest() {
    return digest;
  }

  /** Warnings, and the reason for any outcome but {@link Outcome#COMPLETED}. */
  public List<Finding> findings() {
    return findings;
  }

  /** The files of the second layer that were not whole on FEFS when the job was killed. */
  public List<String> lostFiles() {
    return lostFiles;
  }

  /** The text of the {@code .llio_perf} file; empty without {@code --llio perf}. */
  public String llioPerf() {
    return llioPerf;
  }

  /**
   * The time that ranks' messages lost to storage traffic on links and TNIs, summed over the
   * messages.
   */
  public double storageDelaySeconds() {
    return storageDelaySeconds;
  }

  /** What a rank wrote to {@code System.out}. */
  public String output(int rank) {
    return output.text(rank, false);
  }

  /** What a rank wrote to {@code System.err}. */
  public String errorOutput(int rank) {
    return output.text(rank, true);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s after %.9f s and %d messages", outcome, seconds, messages)
        + findings.stream().map(finding -> "\n" + finding).collect(Collectors.joining());
  }
}
