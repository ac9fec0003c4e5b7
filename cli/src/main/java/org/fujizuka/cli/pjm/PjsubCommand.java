package org.fujizuka.cli.pjm;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.options.ScriptNames;
import org.fujizuka.cli.options.SiteOptions;
import org.fujizuka.cli.options.SubstitutionOptions;
import org.fujizuka.cli.terminal.BatchPrinter;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.runtime.result.ExitStatus;
import org.fujizuka.runtime.spool.Spool;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.JobSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code pjsub}: judges scripts, and queues them in the spool. */
@Command(
    name = "pjsub",
    description = "Queue a job script, and return at once as PJM does.",
    customSynopsis = "fujizuka pjsub [OPTIONS] [PJSUB OPTIONS] [SCRIPT...]",
    sortOptions = false,
    footer = {"", "Example: fujizuka pjsub -L node=12 job.sh"})
public final class PjsubCommand implements Callable<Integer> {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin SubstitutionOptions substitutions = new SubstitutionOptions();

  @Parameters(paramLabel = "PJSUB OPTIONS", description = "They win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    List<String> scripts = ScriptNames.take(words, "submit");
    Scenario scenario =
        substitutions
            .applyTo(site.applyTo(Scenario.defaults()))
            .pjsub(words.toArray(String[]::new));
    List<Submission> jobs = scripts.stream().map(Path::of).map(scenario::submitScript).toList();
    List<AcceptedJob> accepted = new ArrayList<>();
    Optional<String> overLimit = Optional.empty();
    for (Submission job : jobs) {
      try {
        AcceptedJob request = judge(Internals.specOf(job), jobs.size());
        if (overLimit.isEmpty()) {
          accepted.add(request);
        }
      } catch (BadInput refusal) {
        String line =
            refusal.getMessage()
                + (refusal.line() > 0 ? " (" + job.name() + ":" + refusal.line() + ")" : "");
        if (!AcceptedJob.isOverLimit(refusal)) {
          return refuse(line);
        }
        overLimit = overLimit.or(() -> Optional.of(line));
      }
    }
    if (!accepted.isEmpty() && accepted.getFirst().job().isInteractive()) {
      return interact(jobs.getFirst(), accepted.getFirst());
    }
    try {
      queue(jobs, accepted);
    } catch (BadInput refusal) {
      return refuse(String.valueOf(refusal.getMessage()));
    }
    return overLimit.map(PjsubCommand::refuse).orElse(0);
  }

  private static int refuse(String line) {
    Terminal.reply(line);
    return ExitStatus.REFUSED;
  }

  private static AcceptedJob judge(JobSpec spec, int scripts) {
    AcceptedJob request = spec.judge(spec.machine(), new Findings());
    if (scripts > 1 && !request.isStep()) {
      throw new BadInput(
          "[ERR.] PJM 0023 pjsub Multiple script files specified. Submit each by itself, or all"
              + " with --step.");
    }
    return request;
  }

  private void queue(List<Submission> jobs, List<AcceptedJob> requests) {
    List<String> options =
        Stream.of(site.words(), substitutions.words(), words).flatMap(List::stream).toList();
    int number = 0;
    for (int i = 0; i < requests.size(); i++) {
      AcceptedJob request = requests.get(i);
      String name = jobs.get(i).name();
      request
          .findings()
          .entries()
          .forEach(entry -> Terminal.show(name, Internals.findingOf(entry)));
      JobId id = Spool.ofUser().submit(i == 0 ? request : request.joining(number), options);
      number = id.number();
      String shown = request.isStep() ? id.toString() : Integer.toString(number);
      Optional<String> brief = request.job().options().valueOf("-z");
      if (brief.isEmpty()) {
        Terminal.say("[INFO] PJM 0000 pjsub Job " + shown + " submitted.");
      } else if (!brief.get().isEmpty()) {
        Terminal.say(shown);
      }
    }
  }

  /** Runs an interactive job at once, in this process and on a machine of its own. */
  private static int interact(Submission job, AcceptedJob accepted) {
    Submission judged = Internals.withSpec(job, Internals.specOf(job).judged(accepted));
    return new BatchPrinter(true, _ -> {}).run(List.of(judged)).getFirst().exitStatus();
  }
}
