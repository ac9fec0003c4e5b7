package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.fujizuka.cluster.internal.Engine;
import org.fujizuka.cluster.internal.HeapBudget;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.Parallelism;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.PjsubOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fujizuka run}: submits a script, runs it and reports. */
@Command(
    name = "run",
    description = "Run a job script. Its files go to the working directory.",
    customSynopsis = "fujizuka run [OPTIONS] [PJSUB OPTIONS] SCRIPT",
    sortOptions = false,
    footer = {"", "Example: fujizuka run -L node=4x6x4:torus --mpi max-proc-per-node=4 job.sh"})
final class RunCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the result as JSON.")
  @Nullable Path json;

  @Option(
      names = "--machine",
      paramLabel = "PRESET|FILE",
      description = "A preset, or a file of changes to the Fugaku preset.")
  @Nullable String machine;

  @Option(
      names = "--scatter",
      paramLabel = "SEED",
      description = "Spread a noncont job's nodes as on a busy machine.")
  @Nullable Long scatter;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads to emulate with. Default: by the job's size.")
  @Nullable Integer threads;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Partitions to cut the job into. Default: by the threads.")
  @Nullable Integer partitions;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    long startNanos = System.nanoTime();
    Parallelism parallelism = parallelism();
    Path script =
        Path.of(
            PjsubOptions.removeScript(words)
                .orElseThrow(() -> usage("Name the job script to run")));
    if (json != null && !JsonResult.canWrite(json)) {
      throw usage("Cannot write " + json + ": name a file in a directory that exists");
    }
    Findings findings = new Findings();
    Terminal terminal = new Terminal(script, findings);
    JobReport report = submit(script, parallelism, findings, terminal);
    terminal.showFindings();
    terminal.summarise(report, Duration.ofNanos(System.nanoTime() - startNanos));
    if (json != null) {
      try {
        JsonResult.write(json, report, findings);
      } catch (BadInput unwritable) {
        System.err.println("fujizuka: " + unwritable.getMessage());
        return Main.REFUSED;
      }
    }
    return switch (report.outcome()) {
      case COMPLETED -> 0;
      case REFUSED -> Main.REFUSED;
      case FAILED, DEADLOCK, ELAPSE_LIMIT -> 1;
    };
  }

  private JobReport submit(Path path, Parallelism parallelism, Findings findings, Terminal terminal)
      throws InterruptedException {
    Engine engine = new Engine();
    Path directory = Path.of("").toAbsolutePath();
    Optional<Allocation> allocation = Optional.empty();
    try {
      JobScript script = JobScript.read(path, findings);
      PjsubOptions options = new PjsubOptions(findings);
      script.directives().forEach(directive -> options.add(directive.words(), directive.line()));
      options.add(words, 0);
      Job job =
          Job.submit(
              machine == null ? Machine.standard() : Machine.load(machine),
              options,
              directory,
              scatter == null ? OptionalLong.empty() : OptionalLong.of(scatter),
              findings);
      allocation = Optional.of(job.allocation());
      if (!script.choosesRankCount()) {
        HeapBudget.require(job, job.rankMap().processes());
      }
      terminal.showFindings();
      return ScriptRun.run(job, script, directory, new JobRun(engine, job, parallelism), findings);
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      return JobReport.refused(allocation);
    }
  }

  private Parallelism parallelism() {
    try {
      return new Parallelism(
          threads == null ? 0 : Parallelism.checkThreads(threads),
          partitions == null ? 0 : Parallelism.checkPartitions(partitions));
    } catch (IllegalArgumentException e) {
      throw usage(String.valueOf(e.getMessage()));
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
