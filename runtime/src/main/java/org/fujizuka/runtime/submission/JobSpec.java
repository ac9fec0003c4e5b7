package org.fujizuka.runtime.submission;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobEnvironment;
import org.fujizuka.jobs.allocation.Chance;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.protocol.recording.Recording;

/**
 * All that a user says of one job.
 *
 * @param nodes as after {@code -L node=}, if not left to the script
 * @param words options for {@code pjsub}, which win over the script's
 * @param chosenDirectory the job's directory, if the user names one
 * @param startUp whether a loaded program takes as long to start as under {@code mpiexec}
 */
public record JobSpec(
    Work work,
    Optional<String> nodes,
    List<String> words,
    MachineChoice machineChoice,
    Optional<Path> chosenDirectory,
    Substitutions substitutions,
    boolean startUp,
    Variation variation,
    Chance chance,
    Recording recording,
    TimeFactors timeFactors) {
  private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

  /** The same job with further changes, another chance and another recording. */
  public JobSpec varied(Variation more, Chance other, Recording recorded) {
    return new JobSpec(
        work,
        nodes,
        words,
        machineChoice,
        chosenDirectory,
        substitutions,
        startUp,
        variation.and(more),
        other,
        recorded,
        timeFactors);
  }

  public JobSpec withTimeFactors(TimeFactors factors) {
    return with(substitutions, factors);
  }

  /** The same job, whose native launches are recorded into a cache, or replayed from there. */
  public JobSpec replaying(RecordCache cache) {
    return with(substitutions.with(substitutions.ranks().with(cache)), timeFactors);
  }

  private JobSpec with(Substitutions others, TimeFactors factors) {
    return new JobSpec(
        work,
        nodes,
        words,
        machineChoice,
        chosenDirectory,
        others,
        startUp,
        variation,
        chance,
        recording,
        factors);
  }

  /** The same job, with the verdict that {@link #judge} has given. */
  public JobSpec judged(AcceptedJob accepted) {
    return running(new Work.Judged(work.name(), accepted));
  }

  /** The same settings for another script or program. */
  public JobSpec running(Work other) {
    return new JobSpec(
        other,
        nodes,
        words,
        machineChoice,
        chosenDirectory,
        substitutions,
        startUp,
        variation,
        chance,
        recording,
        timeFactors);
  }

  /** Throws {@link BadInput} if its files are wrong. */
  public Machine machine() {
    return work instanceof Work.Relaunch again
        ? again.job().machine()
        : machineChoice.load(variation.machine());
  }

  /** Where its script runs. */
  public Path directory() {
    return chosenDirectory.orElse(Path.of("")).toAbsolutePath();
  }

  /** Whether a shell runs it. A loaded program has no script. */
  public boolean hasScript() {
    return !(work instanceof Work.Loaded || work instanceof Work.Relaunch);
  }

  /** Whether it is a script that asks to be a bulk job. Standard input is not read for this. */
  public boolean isBulk() {
    if (!hasScript() || work.equals(new Work.Script(Work.Script.STANDARD_INPUT))) {
      return false;
    }
    try {
      return SubJobs.of(options(machine(), new Findings())).model() == SubJobs.Model.BU;
    } catch (BadInput toldByItsRun) {
      return false;
    }
  }

  /** Judges it as PJM would, and throws {@link BadInput} if that refuses it. */
  public Job submit(Machine machine, Findings findings) {
    if (hasScript()) {
      return judge(machine, findings).job();
    }
    PjsubOptions options = options(machine, findings);
    if (work instanceof Work.Loaded
        && (SubJobs.of(options).model() != SubJobs.Model.NM || options.isInteractive())) {
      throw new BadInput(
          "--bulk, --step and --interact need a script or a command. Submit one of those, or leave"
              + " the option out.");
    }
    return submit(options, machine, findings);
  }

  /** The same for a job that {@link #hasScript}, with all else that PJM learns from the script. */
  public AcceptedJob judge(Machine machine, Findings findings) {
    if (work instanceof Work.Judged judged) {
      return judged.accepted();
    }
    JobScript script = script(findings);
    PjsubOptions options = options(script.directives(), machine, findings);
    Job job = submit(options, machine, findings);
    SubJobs parts = SubJobs.of(options);
    // This refuses output that would replace the script.
    var _ = JobFiles.of(options, script, directory(), new JobId(0, parts.model(), 0));
    JobEnvironment.checkUses(job, script, System.getenv(), findings);
    return new AcceptedJob(script, job, parts, findings);
  }

  private Job submit(PjsubOptions options, Machine machine, Findings findings) {
    if (!Files.isDirectory(directory())) {
      throw new BadInput(directory() + " is no directory. Make it before the run.");
    }
    return Job.submit(machine, options, directory(), chance, findings);
  }

  /** Its options, from the script and from the user. Throws {@link BadInput} if one is wrong. */
  public PjsubOptions options(Machine machine, Findings findings) {
    return options(hasScript() ? script(findings).directives() : List.of(), machine, findings);
  }

  private PjsubOptions options(
      List<JobScript.Directive> directives, Machine machine, Findings findings) {
    PjsubOptions options =
        work instanceof Work.Relaunch again
            ? again.job().options().copy(findings)
            : new PjsubOptions(machine, findings);
    if (work instanceof Work.Command || work instanceof Work.Loaded) {
      // Such a job is never queued on Fugaku, so its user need not choose a group and a limit.
      nodes.ifPresent(
          count -> options.add(List.of("-L", "rscgrp=" + Job.groupFor(machine, count)), 0));
      options.allowAnyElapse();
    }
    directives.forEach(directive -> options.add(directive.words(), directive.line()));
    nodes.ifPresent(count -> options.add(List.of("-L", "node=" + count), 0));
    options.add(words, 0);
    variation.dropped().forEach(options::drop);
    options.add(variation.words(), 0);
    return options;
  }

  private JobScript script(Findings findings) {
    return switch (work) {
      case Work.Script(String path) when !path.equals(Work.Script.STANDARD_INPUT) ->
          JobScript.read(chosenDirectory.orElse(Path.of("")).resolve(path), words, findings);
      case Work.Script _ ->
          words.contains(AcceptedJob.INTERACT)
              ? JobScript.prompt()
              : JobScript.read(JobScript.STANDARD_INPUT, words, findings);
      case Work.Judged judged -> judged.accepted().script();
      case Work.Command command -> command.script(libraryPath());
      case Work.Loaded _, Work.Relaunch _ ->
          throw new IllegalStateException("a loaded program has no script");
    };
  }

  /** A job does not inherit this variable, and a command has no script that could set it. */
  private Map<String, String> libraryPath() {
    String path = System.getenv(LIBRARY_PATH);
    return path == null || words.stream().anyMatch(word -> word.contains(LIBRARY_PATH + "="))
        ? Map.of()
        : Map.of(LIBRARY_PATH, path);
  }
}
