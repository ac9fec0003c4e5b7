package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.fujizuka.cli.options.ScriptNames;
import org.fujizuka.cli.options.SiteOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.check.Check;
import org.fujizuka.tools.check.Verdict;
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
public final class CheckCommand implements Callable<Integer> {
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
    Scenario scenario = site.applyTo(Scenario.defaults()).pjsub(words.toArray(String[]::new));
    List<Verdict> verdicts =
        Check.ofEach(scripts.stream().map(Path::of).map(scenario::submitScript).toList());
    verdicts.forEach(CheckCommand::print);
    Optional.ofNullable(json).ifPresent(file -> Verdict.writeJson(file, verdicts));
    return verdicts.stream().mapToInt(Verdict::exitStatus).max().orElseThrow();
  }

  private static void print(Verdict verdict) {
    verdict.findings().forEach(finding -> Terminal.show(verdict.name(), finding));
    if (verdict.isAccepted()) {
      Terminal.say(
          verdict.name() + ": accepted" + (verdict.wouldFail() ? ", but it would fail" : ""));
      verdict.summary().forEach(Terminal::say);
    }
  }
}
