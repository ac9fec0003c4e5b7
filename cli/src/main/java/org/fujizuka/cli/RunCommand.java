package org.fujizuka.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.cli.shell.StandIns;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.NodeFailure;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.PjsubOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fujizuka run}: submits a script, runs it and reports. */
@Command(
    name = "run",
    description = "Run a job script. Its files go to the working directory.",
    customSynopsis = "fujizuka run [OPTIONS] [PJSUB OPTIONS] SCRIPT",
    sortOptions = false,
    footer = {"", "Example: fujizuka run -L node=4x6x4:torus --mpi max-proc-per-node=4 job.sh"})
final class RunCommand implements Callable<Integer> {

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
      names = "--fail-node",
      paramLabel = "NODE@SECONDS",
      description = "Take one of the job's nodes, counted from 0, down at a virtual time.")
  void failNode(String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})@(\\d{1,9}(\\.\\d+)?)").matcher(text);
    if (!parts.matches()) {
      throw new Usage(
          "--fail-node is '" + text + "'. Write a node's number and a time, such as 3@12.5");
    }
    failure =
        Optional.of(
            new NodeFailure(Integer.parseInt(parts.group(1)), Double.parseDouble(parts.group(2))));
  }

  private Optional<NodeFailure> failure = Optional.empty();

  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    long startNanos = System.nanoTime();
    HostOptions.Opener opener = Usage.checked(hosts::opener);
    Path script =
        Path.of(
            PjsubOptions.removeScript(words)
                .orElseThrow(() -> new Usage("Name the job script to run")));
    if (json != null) {
      JsonResult.prepare(json, script);
    }
    Findings findings = new Findings();
    Terminal terminal = new Terminal(script, findings);
    JobReport report = submit(script, opener, findings, terminal);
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
    return report.exitStatus();
  }

  private JobReport submit(
      Path path, HostOptions.Opener opener, Findings findings, Terminal terminal) {

    Path directory = Path.of("").toAbsolutePath();
    Optional<Allocation> allocation = Optional.empty();
    try (Cleanup cleanup = new Cleanup()) {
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
      terminal.showFindings();
      StandIns standIns = cleanup.acquire(StandIns::create, StandIns::close);
      JobRun run =
          new JobRun(
              opener.open(
                  cleanup,
                  warning -> {
                    findings.warn(warning);
                    terminal.showFindings();
                  }),
              job,
              Optional.of(directory),
              Optional.of(standIns.scratch()),
              failure,
              findings::warn);
      if (!script.choosesRankCount()) {
        run.requireRoom(job.rankMap().processes());
      }
      return ScriptRun.run(job, script, directory, run, standIns, findings, cleanup);
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      return JobReport.refused(allocation);
    } catch (ClusterException fault) {
      findings.error(fault.getMessage());
      return JobReport.brokenOff(allocation);
    }
  }
}
