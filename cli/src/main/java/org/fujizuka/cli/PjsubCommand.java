package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobId;
import org.fujizuka.protocol.recording.Recording;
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
final class PjsubCommand implements Callable<Integer> {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin Standing standing = new Standing();

  @Parameters(paramLabel = "PJSUB OPTIONS", description = "They win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    standing.check();
    List<String> scripts = Request.scripts(words, "submit");
    List<Request> accepted = new ArrayList<>();
    Optional<String> overLimit = Optional.empty();
    for (String script : scripts) {
      try {
        Request request = judge(script, scripts.size());
        if (overLimit.isEmpty()) {
          accepted.add(request);
        }
      } catch (BadInput refusal) {
        String line =
            refusal.getMessage()
                + (refusal.line() > 0 ? " (" + script + ":" + refusal.line() + ")" : "");
        if (!Request.isOverLimit(refusal)) {
          return refuse(line);
        }
        overLimit = overLimit.or(() -> Optional.of(line));
      }
    }
    if (!accepted.isEmpty() && accepted.getFirst().job().isInteractive()) {
      return interact(scripts.getFirst(), accepted.getFirst());
    }
    try {
      queue(scripts, accepted);
    } catch (BadInput refusal) {
      return refuse(String.valueOf(refusal.getMessage()));
    }
    return overLimit.map(PjsubCommand::refuse).orElse(0);
  }

  private static int refuse(String line) {
    Terminal.reply(line);
    return Main.REFUSED;
  }

  private Request judge(String script, int scripts) {
    Request request =
        Request.judge(
            script, words, Variation.NONE, site.load(), OptionalLong.empty(), new Findings());
    if (scripts > 1 && !request.isStep()) {
      throw new BadInput(
          "[ERR.] PJM 0023 pjsub Multiple script files specified. Submit each by itself, or all"
              + " with --step.");
    }
    return request;
  }

  private void queue(List<String> scripts, List<Request> requests) {
    List<String> options =
        Stream.of(site.words(), standing.words(), words).flatMap(List::stream).toList();
    int number = 0;
    for (int i = 0; i < requests.size(); i++) {
      Request request = requests.get(i);
      new Terminal(scripts.get(i), request.findings()).showFindings();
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

  /** It runs now, in this process and on a machine of its own. */
  private int interact(String script, Request request) {
    HostOptions.Opener opener = new HostOptions().opener();
    Batch batch;
    try (Cleanup cleanup = new Cleanup()) {
      batch =
          new Batch(
              site::load,
              words,
              OptionalLong.empty(),
              new SubJob.Context(
                  standing, cleanup, Optional.empty(), Variation.NONE, Recording.OFF));
      batch.submit(script, request);
      batch.showVerdicts();
      batch.run(opener, Optional.empty());
    }
    batch.showVerdicts();
    return batch.reports().getFirst().exitStatus();
  }
}
