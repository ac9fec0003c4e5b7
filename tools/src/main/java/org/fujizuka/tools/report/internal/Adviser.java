package org.fujizuka.tools.report.internal;

import java.nio.file.Files;
import java.util.Locale;
import java.util.Optional;
import org.fujizuka.config.units.Figures;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.tools.search.Advice;
import org.fujizuka.tools.search.Change;
import org.fujizuka.tools.search.Search;

/** Writes the section "What to try". It names only changes that have run, each with its gain. */
final class Adviser {
  private Adviser() {}

  static Section section(RecordedJob job) {
    Section section = new Section("What to try");
    if (job.advice().isEmpty() || job.report().outcome() != JobStatus.COMPLETED) {
      return section;
    }
    Advice advice = job.advice().get();
    Optional<String> script = scriptOf(job.report());
    advice.steps().forEach(step -> add(section, step, job, script.filter(_ -> !advice.together())));
    String tried =
        Numbers.count(advice.trials(), "change")
            + (advice.trials() == 1 ? " was" : " were")
            + " tried";
    if (advice.trials() == 0) {
      section.note(
          "Nothing was tried, since "
              + (advice.limit().isEmpty() ? "no setting bears on this job" : advice.limit())
              + ".");
    } else {
      section.note(
          tried
              + (advice.steps().isEmpty()
                  ? ", and none gains 1 % of what the programs take."
                  : advice.together()
                      ? ". Each gain is on top of those above it."
                      : ", each by itself, by replaying the job's launches.")
              + (advice.limit().isEmpty()
                  ? ""
                  : " Others were not, since " + advice.limit() + "."));
    }
    script
        .filter(_ -> !advice.together())
        .ifPresent(
            name ->
                section.textWithCode(
                    "To try settings together, freq and eco_state too, and get the better script: ",
                    "fujizuka tune --output "
                        + quoted(name.replaceFirst("(?s)(\\.sh)?\\z", ".tuned.sh"))
                        + " "
                        + quoted(name),
                    ""));
    if (script.isPresent() && !advice.together() && job.job().options().hasCommandLine()) {
      // They are not repeated here, since -x may hold a secret and a page is passed on.
      section.note(
          "Give these commands the pjsub options of this run's command line too. Those win over the"
              + " script's.");
    }
    return section;
  }

  private static Optional<String> scriptOf(JobReport report) {
    return report
        .files()
        .filter(files -> Files.isRegularFile(files.directory().resolve(report.script())))
        .map(_ -> report.script().startsWith("-") ? "./" + report.script() : report.script());
  }

  private static String quoted(String word) {
    return word.matches("[\\p{L}\\p{N}_./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static void add(
      Section section, Search.Step step, RecordedJob job, Optional<String> script) {
    Change change = step.change();
    section
        .heading(
            change.map().isPresent()
                ? "Place the ranks that talk nearer to each other"
                : "Set " + change)
        .text(gainOf(step, job));
    change
        .options()
        .forEach(
            (name, value) ->
                section.textWithCode(
                    "Write ", "#PJM " + String.join(" ", Change.optionWords(name, value)), "."));
    change
        .mca()
        .forEach(
            (name, value) ->
                section.textWithCode("Give each mpiexec ", "-mca " + name + " " + value, "."));
    change
        .map()
        .ifPresent(
            map -> {
              String hops =
                  String.format(
                      Locale.ROOT,
                      "A byte then travels %.1f hops instead of %.1f.",
                      map.hopsAfter(),
                      map.hopsBefore());
              script.ifPresentOrElse(
                  name ->
                      section.textWithCode(
                          hops + " To get the hostfile: ", "fujizuka map " + quoted(name), ""),
                  () -> section.text(hops));
            });
  }

  private static String gainOf(Search.Step step, RecordedJob job) {
    double saved = step.before().seconds() - step.after().seconds();
    double joules = step.before().joules() - step.after().joules();
    double hours = step.before().nodeHours() - step.after().nodeHours();
    return (saved > 0
            ? "It saves "
                + Numbers.seconds(saved)
                + " of the job's "
                + Numbers.seconds(job.seconds())
                + ". The time in programs goes from "
                + Numbers.seconds(step.before().programSeconds())
                + " to "
                + Numbers.seconds(step.after().programSeconds())
                + "."
            : "It takes " + Numbers.seconds(-saved) + " longer.")
        + (joules > 0
            ? " It saves "
                + Figures.joules(joules)
                + (hours > 0 ? " and " + Figures.of(hours) + " node-hours." : ".")
            : "");
  }
}
