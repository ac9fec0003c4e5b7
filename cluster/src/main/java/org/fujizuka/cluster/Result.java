package org.fujizuka.cluster;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.runtime.output.FinishedFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JsonResult;
import org.fujizuka.runtime.result.TimeShares;

/** What came of a job. The same job always gives the same result. */
public final class Result {
  private final JobReport report;
  private final Optional<FinishedFile> scriptOutput;
  private final Optional<FinishedFile> scriptErrors;

  Result(JobReport report) {
    this.report = report;
    scriptOutput = report.files().map(JobFiles::out).map(FinishedFile::asItIs);
    scriptErrors = report.files().map(JobFiles::err).map(FinishedFile::asItIs);
  }

  /**
   * Writes results as {@code fujizuka run --json} does. It replaces no file but an earlier result.
   *
   * @throws IllegalArgumentException if there is no result, or that file cannot be written
   */
  public static void writeJson(Path file, List<Result> results) {
    if (results.isEmpty()) {
      throw new IllegalArgumentException("give at least one result to write");
    }
    try {
      JsonResult.write(
          file, results.stream().map(Result::report).toList(), JsonResult.More.NOTHING);
    } catch (BadInput refusal) {
      throw new IllegalArgumentException(refusal.getMessage(), refusal);
    }
  }

  /** The name of its {@link Submission}. */
  public String name() {
    return report.script();
  }

  /** PJM's ID, such as {@code 3} or {@code 3[1]}, of a script or a command that has started. */
  public Optional<String> jobId() {
    return report.files().map(files -> files.id().toString());
  }

  public Outcome outcome() {
    return Outcome.valueOf(report.outcome().name());
  }

  /**
   * What {@code fujizuka run} would exit with: 0 if it completed, 1 if it failed, 2 if it was
   * refused.
   */
  public int exitStatus() {
    return report.exitStatus();
  }

  /** The job's virtual time, from its start to its end. */
  public double seconds() {
    return Picos.toSeconds(report.times().elapsedPs());
  }

  /**
   * The part of {@link #seconds} in which ranks ran: the sum of its launches without their
   * start-up.
   */
  public double programSeconds() {
    return Picos.toSeconds(report.totals().programsPs());
  }

  /** The least that its {@link #seconds} are expected to be on the real machine. */
  public double lowSeconds() {
    return report.lowSeconds();
  }

  /** The most that they are expected to be. Both follow from the model's known errors. */
  public double highSeconds() {
    return report.highSeconds();
  }

  /** What its {@link #seconds} were spent on. */
  public TimeSplit time() {
    TimeShares time = report.timeShares();
    return new TimeSplit(time.startUp(), time.compute(), time.mpi(), time.io(), time.idle());
  }

  /** The energy of all its nodes, idle ones included. */
  public double energyJoules() {
    return report.energyJoules();
  }

  /** The mean power of one of its nodes. */
  public double nodeWatts() {
    return report.nodeWatts();
  }

  /**
   * The mean rank's seconds in each function of its native programs, the longest first. Functions
   * of one name are added up.
   */
  public Map<String, Double> functionSeconds() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    report
        .code()
        .functions()
        .forEach(row -> seconds.merge(row.place().function(), row.timing().seconds(), Double::sum));
    return Collections.unmodifiableMap(seconds);
  }

  /**
   * The slowest rank's seconds in each region of {@code fapp_start}, by its name and number, such
   * as {@code "solver 1"}.
   */
  public Map<String, Double> regionSeconds() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    report
        .code()
        .regions()
        .forEach(region -> seconds.put(region.name().toString(), region.timing().slowestSeconds()));
    return Collections.unmodifiableMap(seconds);
  }

  /** The virtual time that the job spent in the queue. */
  public double waitedSeconds() {
    return Picos.toSeconds(report.times().waitedPs());
  }

  /** Whether the times are only estimates, since little has been measured on the machine. */
  public boolean isEstimate() {
    return report.isEstimate();
  }

  /** The most memory that the job held on any one node. */
  public long peakMemoryBytes() {
    return report.totals().peakBytes();
  }

  /** PJM's {@code NODE NUM (REQUIRE)}, such as {@code 3:3x1x1}; empty if PJM refused the job. */
  public String requestedNodes() {
    return report.allocation().map(Allocation::require).orElse("");
  }

  /** PJM's {@code NODE NUM (ALLOC)}, such as {@code 12:2x3x2}; empty if PJM refused the job. */
  public String allocatedNodes() {
    return report.allocation().map(Allocation::alloc).orElse("");
  }

  /** The ranks of its largest launch. */
  public int ranks() {
    return report.totals().ranks().total();
  }

  /**
   * How many of those have really run. If it is fewer, the program's output and files are missing.
   */
  public int executedRanks() {
    return report.totals().ranks().executed();
  }

  /** The messages that crossed the network, control messages included. */
  public long messages() {
    return report.totals().messages();
  }

  /**
   * The messages of each kind, such as {@code eager} or {@code rendezvous_data}. Later releases may
   * add kinds.
   */
  public Map<String, Long> messagesByProtocol() {
    return report.totals().protocols();
  }

  /** The deliveries and hops that the emulator handled. */
  public long events() {
    return report.totals().events();
  }

  /** A hash of the time, sender and receiver of every delivery. */
  public String digest() {
    return report.totals().digest();
  }

  /** Warnings, and the reason for any outcome but {@link Outcome#COMPLETED}. */
  public List<Finding> findings() {
    return report.findings().entries().stream().map(Finding::new).toList();
  }

  /** The mistakes in its programs that did not stop it. Each is also among the warnings. */
  public List<NamedFault> faults() {
    return report.totals().faults().stream().map(NamedFault::new).toList();
  }

  /** The files of the second layer that were not whole on FEFS when the job was killed. */
  public List<String> lostFiles() {
    return List.copyOf(report.totals().storage().lost().keySet());
  }

  /** The text of the {@code .llio_perf} file; empty without {@code --llio perf}. */
  public String llioPerf() {
    return report.llioPerf().orElse("");
  }

  /**
   * The time that ranks' messages lost to storage traffic on links and TNIs, summed over the
   * messages.
   */
  public double storageDelaySeconds() {
    return report.totals().hindrance().totalNanos() / 1e9;
  }

  /**
   * A rank's standard output. For a script or a command, this reads the rank's file of the last
   * {@code mpiexec}, and throws {@link IllegalStateException} if that has changed since.
   */
  public String output(int rank) {
    return report.lastLaunch().map(ranks -> ranks.text(rank, false)).orElse("");
  }

  /** A rank's standard error, likewise. */
  public String errorOutput(int rank) {
    return report.lastLaunch().map(ranks -> ranks.text(rank, true)).orElse("");
  }

  /**
   * Reads the file of the script's own standard output, and throws {@link IllegalStateException} if
   * that has changed since.
   */
  public String scriptOutput() {
    return scriptOutput.map(FinishedFile::read).orElse("");
  }

  /** The script's own standard error, likewise. */
  public String scriptErrorOutput() {
    return scriptErrors.map(FinishedFile::read).orElse("");
  }

  JobReport report() {
    return report;
  }

  @Override
  public String toString() {
    return String.format(
            Locale.ROOT, "%s after %.9f s and %d messages", outcome(), seconds(), messages())
        + findings().stream().map(finding -> "\n" + finding).collect(Collectors.joining());
  }
}
