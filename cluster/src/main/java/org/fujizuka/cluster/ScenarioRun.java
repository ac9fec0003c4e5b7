package org.fujizuka.cluster;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.job.Scheduler;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.jspecify.annotations.Nullable;

/** Carries out one scenario's job, which is one launch. */
public final class ScenarioRun implements Scheduler.Driver {
  private static final String BUILTIN = "builtin:";

  private final Settings settings;
  private final SharedStatics statics;
  private final Findings findings = new Findings();
  private final CapturedOutput output = new CapturedOutput();
  private @Nullable Job job;
  private @Nullable Executable executable;
  private @Nullable Result result;
  private Runnable preemption = () -> {};

  private ScenarioRun(Submission submission, Settings first) {
    settings = submission.scenario.settings();
    statics = new SharedStatics(submission.program);
    try {
      job =
          settings.submit(
              first.machine == null ? Machine.standard() : Machine.load(first.machine), findings);
      executable = submission.executable.get();
    } catch (BadInput refusal) {
      refuse(refusal);
    }
  }

  /** The machine and the hosts are those of the first. */
  static List<Result> runAll(List<Submission> submissions) {
    Settings first = submissions.getFirst().scenario.settings();
    List<ScenarioRun> all = submissions.stream().map(each -> new ScenarioRun(each, first)).toList();
    List<ScenarioRun> accepted = all.stream().filter(each -> !each.isOver()).toList();
    if (!accepted.isEmpty()) {
      try (Hosts hosts = first.hosts(accepted.getFirst().findings::warn)) {
        Scheduler.run(hosts, accepted, first.failure, first.scatterSeed, (_, _) -> {});
      } catch (BadInput refusal) {
        accepted.stream().filter(each -> !each.isOver()).forEach(each -> each.refuse(refusal));
      } catch (HostFailure fault) {
        throw new ClusterException(fault.getMessage());
      }
    }
    return all.stream().map(each -> requireNonNull(each.result)).toList();
  }

  private void refuse(BadInput refusal) {
    findings.refuse(refusal);
    result =
        new Result(
            JobStatus.REFUSED,
            Optional.ofNullable(job).map(Job::allocation),
            Optional.empty(),
            findings,
            output);
  }

  @Override
  public Job job() {
    return requireNonNull(job);
  }

  @Override
  public void begin(Job placed, Simulation floor) {
    settings.directory.ifPresent(directory -> directory.toFile().mkdirs());
    List<JobRun> made = new ArrayList<>(1);
    Consumer<Termination> finish =
        last -> made.getFirst().finish(last, ending -> close(made.getFirst(), ending));
    JobRun run =
        new JobRun(
            floor,
            placed,
            new JobRun.Home(settings.directory, Optional.empty(), Map.of()),
            findings::warn,
            finish);
    made.add(run);
    preemption = run::preempt;
    try {
      int ranks = placed.rankMap().processes();
      run.requireRoom(ranks);
      World company =
          new World(
              run.seating().launch(new int[] {ranks}, Optional.empty(), Map.of()),
              List.of(
                  new World.Application(
                      ranks,
                      requireNonNull(executable),
                      placed.options().variables(),
                      new byte[0])),
              null);
      LaunchRequest order =
          new LaunchRequest(
              settings.directory.orElse(Path.of("/")),
              company,
              placed.machine().mca().with(settings.mca, findings::warn),
              List.of(),
              output,
              ScenarioRun::spawnable);
      if (settings.startUp) {
        var _ = run.start(order, false, finish);
      } else {
        run.launch(order, finish);
      }
    } catch (BadInput refusal) {
      run.finish(new Termination(JobStatus.REFUSED, 1, ""), _ -> refuse(refusal));
    }
  }

  private static Executable spawnable(List<String> words) {
    if (!words.getFirst().startsWith(BUILTIN)) {
      throw new BadInput(
          "a scenario cannot spawn '"
              + words.getFirst()
              + "'. Name builtin:NAME, or pass no words for its own program.");
    }
    return Executable.builtin(
        words.getFirst().substring(BUILTIN.length()), words.subList(1, words.size()));
  }

  private void close(JobRun run, Termination ending) {
    if (run.job().rankMap().processes() > 1) {
      statics.warnOfChanges(findings::warn);
    }
    if (ending.outcome() != JobStatus.COMPLETED && ending.outcome() != JobStatus.REFUSED) {
      findings.error(ending.message());
    }
    result =
        new Result(
            ending.outcome(),
            Optional.of(run.job().allocation()),
            Optional.of(run),
            findings,
            output);
  }

  @Override
  public void preempt() {
    preemption.run();
  }

  @Override
  public void abandon(String message) {
    refuse(new BadInput(message));
  }

  @Override
  public boolean isOver() {
    return result != null;
  }
}
