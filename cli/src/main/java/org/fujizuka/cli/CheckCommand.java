package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.JsonResult;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.tools.check.JobSummary;
import org.fujizuka.tools.check.ScriptCheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fujizuka check}: judges scripts and runs nothing. */
@Command(
    name = "check",
    description = "Judge job scripts as PJM would, and find what would fail later. Nothing is run.",
    customSynopsis = "fujizuka check [OPTIONS] [PJSUB OPTIONS] [SCRIPT...]",
    sortOptions = false,
    footer = {
      "",
      "With no script, or for -, it reads standard input.",
      "Example: fujizuka check -L elapse=30:00 job.sh"
    })
final class CheckCommand implements Callable<Integer> {
  @Option(names = "--json", paramLabel = "FILE", description = "Write the result as JSON.")
  @Nullable Path json;

  @Mixin SiteOptions site = new SiteOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    List<String> scripts = ScriptNames.take(words, "check");
    OutputFile.prepare(OutputFile.Kind.RESULT.at(json), scripts);
    Machine machine = site.load();
    List<JobReport> reports = scripts.stream().map(script -> check(script, machine)).toList();
    Optional.ofNullable(json).ifPresent(file -> JsonResult.writeVerdicts(file, reports));
    return reports.stream()
        .mapToInt(report -> Math.max(report.exitStatus(), fails(report.findings()) ? 1 : 0))
        .max()
        .orElseThrow();
  }

  /** Refusals come first, then later failures, then warnings, each by line. */
  private static void show(String script, Findings findings) {
    findings.entries().stream()
        .sorted(
            Comparator.comparing(Findings.Entry::severity).thenComparingInt(Findings.Entry::line))
        .forEach(entry -> Terminal.show(script, Internals.findingOf(entry)));
  }

  private static boolean fails(Findings findings) {
    return findings.entries().stream()
        .anyMatch(entry -> entry.severity() == Findings.Severity.ERROR);
  }

  private JobReport check(String script, Machine machine) {
    Findings findings = new Findings();
    JobSpec spec =
        Internals.specOf(
            Scenario.defaults().pjsub(words.toArray(String[]::new)).submitScript(Path.of(script)));
    try {
      AcceptedJob request = spec.judge(machine, findings);
      List<String> sheet =
          JobSummary.of(
              request.job(), new ScriptCheck(request.job(), request.script(), findings), findings);
      show(spec.work().name(), findings);
      Terminal.say(
          spec.work().name() + ": accepted" + (fails(findings) ? ", but it would fail" : ""));
      sheet.forEach(Terminal::say);
      return JobReport.unrun(script, findings, JobStatus.COMPLETED, Optional.of(request.job()));
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      show(spec.work().name(), findings);
      return JobReport.unrun(script, findings, JobStatus.REFUSED, Optional.empty());
    }
  }
}
