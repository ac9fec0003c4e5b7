package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.SubJobs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pjsub}: judges scripts, and queues them in the spool. */
@Command(
    name = "pjsub",
    description = "Queue a job script, and return at once as PJM does.",
    customSynopsis = "fujizuka pjsub [OPTIONS] [PJSUB OPTIONS] [SCRIPT...]",
    sortOptions = false,
    footer = {"", "Example: fujizuka pjsub -L node=12 job.sh"})
final class PjsubCommand implements Callable<Integer> {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin Standing standing = new Standing();

  @Option(names = "-z", paramLabel = "jid", description = "Print only the job's ID.")
  @Nullable String brief;

  @Parameters(paramLabel = "PJSUB OPTIONS", description = "They win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    standing.check();
    Optional<JobId> steps = Optional.empty();
    for (String script : Request.scripts(words, "submit")) {
      Findings findings = new Findings();
      try {
        Request request =
            Request.judge(
                script, words, Variation.NONE, site.load(), OptionalLong.empty(), findings);
        new Terminal(script, findings).showFindings();
        JobId id =
            Spool.ofUser()
                .submit(
                    steps.map(first -> request.joining(first.number())).orElse(request),
                    Stream.of(site.words(), standing.words(), words)
                        .flatMap(List::stream)
                        .toList());
        steps = Optional.of(id).filter(each -> each.model() == SubJobs.Model.ST);
        String shown = steps.isPresent() ? id.toString() : Integer.toString(id.number());
        Terminal.say(brief != null ? shown : "[INFO] PJM 0000 pjsub Job " + shown + " submitted.");
      } catch (BadInput refusal) {
        Terminal.reply(
            refusal.getMessage()
                + (refusal.line() > 0 ? " (" + script + ":" + refusal.line() + ")" : ""));
        return Main.REFUSED;
      }
    }
    return 0;
  }
}
