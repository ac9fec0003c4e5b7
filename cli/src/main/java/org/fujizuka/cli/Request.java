package org.fujizuka.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobEnvironment;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.PjsubOptions;
import org.fujizuka.jobs.SubJobs;

/** A script that PJM has accepted, with its job. */
record Request(JobScript script, Job job, SubJobs subJobs, Findings findings) {
  /** How a command line names standard input. */
  static final String STANDARD_INPUT = "-";

  static final String STEP = "--step";
  private static final String INTERACT = "--interact";

  /** {@code words} are the command line's options. Throws {@link BadInput} if PJM refuses it. */
  static Request judge(
      String name,
      List<String> words,
      Variation variation,
      Machine machine,
      OptionalLong scatterSeed,
      Findings findings) {
    JobScript script = read(name, words, findings);
    PjsubOptions options = optionsOf(script, words, machine, findings);
    variation.dropped().forEach(options::drop);
    options.add(variation.words(), 0);
    Job job = Job.submit(machine, options, Path.of("").toAbsolutePath(), scatterSeed, findings);
    SubJobs parts = SubJobs.of(options);
    // Refuses output that would replace the script.
    var _ =
        JobFiles.of(options, script, Path.of("").toAbsolutePath(), new JobId(0, parts.model(), 0));
    JobEnvironment.checkUses(job, script, System.getenv(), findings);
    return new Request(script, job, parts, findings);
  }

  static JobScript read(String name, List<String> words, Findings findings) {
    if (!name.equals(STANDARD_INPUT)) {
      return JobScript.read(Path.of(name), words, findings);
    }
    return words.contains(INTERACT)
        ? JobScript.prompt()
        : JobScript.read(JobScript.STANDARD_INPUT, words, findings);
  }

  static PjsubOptions optionsOf(
      JobScript script, List<String> words, Machine machine, Findings findings) {
    PjsubOptions options = new PjsubOptions(machine, findings);
    script.directives().forEach(directive -> options.add(directive.words(), directive.line()));
    options.add(words, 0);
    return options;
  }

  /** As a further step of a job. */
  Request joining(int number) {
    return new Request(script, job, subJobs.joining(number, job.options()), findings);
  }

  boolean isStep() {
    return subJobs.model() == SubJobs.Model.ST;
  }

  /** Whether PJM finds it only by its limits, once the steps before have been submitted. */
  static boolean isOverLimit(BadInput refusal) {
    return String.valueOf(refusal.getMessage()).matches("(?s)\\[ERR.] PJM 005[4-9] .*");
  }

  /**
   * Takes the scripts out of a command line. With none, one is read from standard input unless that
   * is a terminal.
   */
  static List<String> scripts(List<String> words, String verb) {
    List<String> named = PjsubOptions.removeScripts(words);
    String delimiter = PjsubOptions.argumentIn(words, "--script-delimiter").orElse(",");
    List<String> scripts =
        !words.contains(STEP) || delimiter.length() != 1
            ? named
            : named.stream()
                .flatMap(list -> Arrays.stream(list.split(Pattern.quote(delimiter))))
                .filter(name -> !name.isEmpty())
                .toList();
    if (scripts.isEmpty() && !words.contains(INTERACT) && (verb.equals("run") || isTerminal())) {
      throw new Usage("Name the job script to " + verb);
    }
    return scripts.isEmpty() ? List.of(STANDARD_INPUT) : scripts;
  }

  private static boolean isTerminal() {
    try {
      return JobScript.STANDARD_INPUT.toRealPath().toString().matches("/dev/(pts/.*|tty.*|null)");
    } catch (IOException pipe) {
      return false;
    }
  }
}
