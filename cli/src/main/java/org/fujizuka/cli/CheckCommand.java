package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.runtime.result.JobStatus;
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
    List<String> scripts = Request.scripts(words, "check");
    Output.prepare(Output.Kind.RESULT.at(json), scripts);
    Machine machine = site.load();
    List<JobReport> reports = scripts.stream().map(script -> check(script, machine)).toList();
    Optional.ofNullable(json).ifPresent(file -> JsonResult.writeVerdicts(file, reports));
    return reports.stream()
        .mapToInt(report -> Math.max(report.exitStatus(), fails(report.findings()) ? 1 : 0))
        .max()
        .orElseThrow();
  }

  private static boolean fails(Findings findings) {
    return findings.entries().stream()
        .anyMatch(entry -> entry.severity() == Findings.Severity.ERROR);
  }

  private JobReport check(String script, Machine machine) {
    Findings findings = new Findings();
    Terminal terminal = new Terminal(script, findings);
    try {
      Request request =
          Request.judge(script, words, Variation.NONE, machine, OptionalLong.empty(), findings);
      List<String> sheet =
          JobSummary.of(
              request.job(), new ScriptCheck(request.job(), request.script(), findings), findings);
      terminal.showFindingsBySeverity();
      Terminal.say(terminal.name() + ": accepted" + (fails(findings) ? ", but it would fail" : ""));
      sheet.forEach(Terminal::say);
      return JobReport.unrun(script, findings, JobStatus.COMPLETED, Optional.of(request.job()));
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      terminal.showFindingsBySeverity();
      return JobReport.unrun(script, findings, JobStatus.REFUSED, Optional.empty());
    }
  }
}
