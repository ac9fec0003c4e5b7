package org.fujizuka.runtime.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.fujizuka.config.Machine;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Chance;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.launch.World;
import org.fujizuka.runtime.result.Termination;
import org.jspecify.annotations.Nullable;

/** A job whose script is a few timers that a test plans when it begins. */
final class PlannedJob implements Scheduler.Driver, RankOutput {
  final List<String> reasons = new ArrayList<>();
  final List<Long> launchEndsPs = new ArrayList<>();
  long patiencePs = Long.MAX_VALUE;
  int discards;
  String abandoned = "";

  private final Job job;
  private final Consumer<PlannedJob> plan;
  private @Nullable JobRun run;
  private @Nullable Termination termination;

  PlannedJob(String resources, Consumer<PlannedJob> plan) {
    this.plan = plan;
    Findings findings = new Findings();
    PjsubOptions options = new PjsubOptions(Machine.standard(), findings);
    options.add(List.of("-L", resources), 0);
    job = Job.submit(Machine.standard(), options, Path.of(""), Chance.DEFAULT, findings);
  }

  static void runAll(Hosts hosts, Optional<NodeFailure> failure, PlannedJob... jobs) {
    Scheduler.run(hosts, List.of(jobs), failure, OptionalLong.empty(), (_, _) -> {});
  }

  static void runAll(PlannedJob... jobs) {
    runAll(new FakeHosts(), Optional.empty(), jobs);
  }

  static long ps(long seconds) {
    return seconds * Picos.PER_SECOND;
  }

  /** Plans an action for a time from now. */
  void after(long picos, Runnable action) {
    var _ = run().simulation().at(run().simulation().nowPs() + picos, action);
  }

  void finishAfter(long picos) {
    after(picos, () -> finish(Termination.COMPLETED));
  }

  void finish(Termination last) {
    run().finish(last, actual -> termination = actual);
  }

  /** Launches one rank now. */
  void launch() {
    Executable program = Executable.builtin("patterns", List.of());
    World world =
        new World(
            ProcessSlots.on(job.rankMap().nodesFor(new int[] {1})),
            List.of(new World.Application(1, program, Map.of(), new byte[0])));
    run()
        .launch(
            new LaunchRequest(
                Path.of("/"),
                world,
                job.machine().mca(),
                List.of(),
                this,
                _ -> program,
                LaunchRequest.Source.named("")),
            _ -> launchEndsPs.add(run().simulation().nowPs()));
  }

  JobRun run() {
    return requireNonNull(run);
  }

  Termination termination() {
    return requireNonNull(termination);
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public void begin(Job placed, Simulation simulation) {
    JobRun.Home home = new JobRun.Home(Optional.empty(), Optional.empty(), Map.of());
    run = new JobRun(simulation, placed, home, _ -> {}, this::finish);
    plan.accept(this);
  }

  @Override
  public void hold(String reason) {
    reasons.add(reason);
  }

  @Override
  public long patiencePs() {
    return patiencePs;
  }

  @Override
  public void preempt() {
    run().preempt();
  }

  @Override
  public void abandon(String message) {
    abandoned = message;
  }

  @Override
  public boolean isOver() {
    return termination != null || !abandoned.isEmpty();
  }

  @Override
  public void write(int rank, boolean error, byte[] bytes, int offset, int length) {}

  @Override
  public void discard() {
    discards++;
  }
}
