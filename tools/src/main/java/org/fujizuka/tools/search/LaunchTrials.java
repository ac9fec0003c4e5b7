package org.fujizuka.tools.search;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.replay.play.ReplayProgram;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.Relaunches;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.runtime.submission.Work;

/**
 * Tries changes on the launches of a job that has run, with no script and on private copies of its
 * files. The budget counts events, not time, so that a host's speed changes no advice.
 */
public final class LaunchTrials implements Search.Runner {
  private static final long MOST_EVENTS = 20_000_000;

  /** Even the smallest launch takes the host as long as so many events. */
  private static final long LEAST_EVENTS = 200_000;

  private static final int MOST_RUNS_OF_JAVA = 16;

  /** A launch alone stands for that of the job if their times differ by less than this part. */
  private static final double ALIKE = 0.1;

  private static final Recording PAIRS = new Recording(Recording.Depth.PAIRS, new int[] {0});

  private final Job job;
  private final Path directory;
  private final List<LaunchRequest> requests;
  private final LimitedRuns runs;
  private final long eventsOfTrial;
  private long events;

  private LaunchTrials(JobReport report, List<LaunchRequest> requests, LimitedRuns runs) {
    this.requests = requests;
    this.runs = runs;
    job = report.job().orElseThrow();
    directory = report.files().orElseThrow().directory();
    eventsOfTrial =
        Math.max(
            requests.stream().mapToLong(LaunchTrials::leastEvents).sum(), report.totals().events());
  }

  /** A user's Java program really computes in each trial, which its events do not show. */
  private static long leastEvents(LaunchRequest request) {
    Executable first = request.world().applications().getFirst().executable();
    return first.main() instanceof ReplayProgram || first.file().isEmpty()
        ? LEAST_EVENTS
        : MOST_EVENTS / MOST_RUNS_OF_JAVA;
  }

  /** The job must have been recorded. {@code onStart} is told if any trial is to come. */
  public static Advice adviceOn(JobReport report, Runnable onStart) {
    Relaunches relaunches = report.totals().profile().relaunches();
    if (report.outcome() != JobStatus.COMPLETED) {
      return Advice.untried("the job did not complete");
    } else if (relaunches.obstacle().isPresent() || relaunches.requests().isEmpty()) {
      return Advice.untried(
          relaunches.obstacle().orElse("the job has no mpiexec of an MPI program"));
    } else if (report.totals().events() > MOST_EVENTS / 3) {
      return Advice.untried("that would take long for so large a job");
    } else if (Candidates.of(report, List.of()).stream()
        .allMatch(group -> group.kind() == Candidates.Kind.PROCESSOR)) {
      return Advice.untried("messages and files take under 1 % of the time");
    }
    onStart.run();
    try (LimitedRuns runs = new LimitedRuns(standIn(), new RunListener() {})) {
      return new LaunchTrials(report, relaunches.requests(), runs).search(report);
    } catch (IllegalArgumentException | IllegalStateException failed) {
      return Advice.untried("a trial has failed (" + failed.getMessage() + ")");
    }
  }

  /** Only its hosts count, which are this JVM. */
  private static Submission standIn() {
    return Scenario.defaults().submitScript(Path.of("trial"));
  }

  private Advice search(JobReport report) {
    runs.limitBy(report.totals().messages());
    List<Result> first = runAll(Change.NONE, PAIRS).orElse(List.of());
    List<LaunchProfile> pairs =
        first.stream()
            .flatMap(result -> Internals.reportOf(result).totals().profile().kept().stream())
            .toList();
    List<LaunchProfile> inJob = report.totals().profile().kept();
    if (!allMatch(
        pairs,
        inJob,
        (alone, own) -> Arrays.equals(alone.placement().nodes(), own.placement().nodes()))) {
      return Advice.untried("a launch of it has nodes of its own choice, or needs its script");
    } else if (!allMatch(
        pairs, inJob, (alone, own) -> Math.abs(alone.seconds() / own.seconds() - 1) < ALIKE)) {
      return Advice.untried(
          "a replay takes over 10 % more or less time than the job did, as when it finds the files"
              + " that the job had to create");
    }
    boolean mayMove = requests.stream().noneMatch(LaunchTrials::followsPlaces);
    Search search = new Search(tried(first), Cost::seconds, this);
    search.tryApart(
        Candidates.of(report, pairs).stream()
            .filter(
                group ->
                    switch (group.kind()) {
                      case MAP, SHAPE -> mayMove;
                      case LIBRARY, STORAGE -> true;
                      case PROCESSOR -> false;
                    })
            .toList());
    return new Advice(
        search.steps().stream()
            .sorted(Comparator.comparingDouble(step -> step.after().seconds()))
            .toList(),
        false,
        search.trials(),
        search.isComplete() ? "" : "more would take long");
  }

  private static boolean allMatch(
      List<LaunchProfile> alone,
      List<LaunchProfile> inJob,
      BiPredicate<LaunchProfile, LaunchProfile> alike) {
    return alone.size() == inJob.size()
        && IntStream.range(0, alone.size())
            .allMatch(each -> alike.test(alone.get(each), inJob.get(each)));
  }

  /** Whether a recorded program has asked where its ranks lie, and might choose other peers. */
  private static boolean followsPlaces(LaunchRequest request) {
    return request.world().applications().getFirst().executable().main()
            instanceof ReplayProgram replay
        && replay.record().circumstances().placement() != 0;
  }

  @Override
  public boolean canAfford(Change change) {
    return events + eventsOfTrial <= MOST_EVENTS;
  }

  @Override
  public Optional<Search.Tried> run(Change change) {
    return runAll(change, Recording.OFF).map(LaunchTrials::tried);
  }

  private static Search.Tried tried(List<Result> results) {
    return new Search.Tried(
        Internals.reportOf(results.getFirst()).job().orElseThrow(),
        results.stream()
            .map(result -> Cost.of(result).orElseThrow())
            .reduce(Cost::then)
            .orElseThrow());
  }

  private Optional<List<Result>> runAll(Change change, Recording recording) {
    List<Result> results = new ArrayList<>();
    for (LaunchRequest request : requests) {
      JobSpec plain = Internals.specOf(standIn());
      JobSpec alone =
          new JobSpec(
              new Work.Relaunch(job, request),
              Optional.empty(),
              List.of(),
              plain.machineChoice(),
              Optional.of(directory),
              plain.substitutions(),
              false,
              Variation.NONE,
              job.chance(),
              recording,
              plain.timeFactors());
      Optional<Result> result =
          change.run(alone, changed -> runs.run(changed, false, Optional.empty()));
      events += Math.max(leastEvents(request), result.map(Result::events).orElse(MOST_EVENTS / 4));
      if (result.flatMap(Cost::of).isEmpty()) {
        return Optional.empty();
      }
      results.add(result.orElseThrow());
    }
    return Optional.of(results);
  }
}
