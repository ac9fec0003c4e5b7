package org.fujizuka.tools.tune;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.runtime.submission.Work;
import org.fujizuka.tools.placement.ProposedPlacement;
import org.fujizuka.tools.search.Advice;
import org.fujizuka.tools.search.Candidates;
import org.fujizuka.tools.search.Change;
import org.fujizuka.tools.search.Cost;
import org.fujizuka.tools.search.LimitedRuns;
import org.fujizuka.tools.search.Search;

/** One search of {@link Tune}: the job as it is, the trials, and a full run of the new script. */
final class ScriptTrials implements Search.Runner {
  /** The unchanged job may differ from its first run by this part of its programs' time. */
  private static final double ALIKE = 0.02;

  /** The full run at the end gets so many times as long as the first took. */
  private static final double RESERVE = 1.25;

  private final JobSpec job;
  private final LimitedRuns runs;
  private final Goal goal;
  private final Tune.Listener listener;
  private final List<Tuned.Trial> trials = new ArrayList<>();
  private long deadlineNanos;
  private long fullRunNanos;
  private long trialNanos;
  private boolean replays = true;
  private boolean wasCutShort;

  ScriptTrials(JobSpec job, LimitedRuns runs, Goal goal, Duration budget, Tune.Listener listener) {
    this.job = job;
    this.runs = runs;
    this.goal = goal;
    this.listener = listener;
    deadlineNanos = System.nanoTime() + budget.toNanos();
  }

  Tuned search() {
    if (!Files.isWritable(script().resolveSibling("."))) {
      throw new BadInput(
          "the new script is tried beside the old one, where you cannot write. Tune a copy.");
    }
    long startNanos = System.nanoTime();
    listener.onRun("the job as it is");
    Result before =
        runs.run(
                recording(new Recording(Recording.Depth.PAIRS, job.recording().tracedRanks())),
                true,
                timeLeft())
            .orElseThrow(
                () ->
                    new BadInput(
                        "the job as it is takes this host longer than the budget. Raise --budget,"
                            + " or tune a run with fewer steps."));
    before.findings().forEach(finding -> listener.onFinding(job.work().name(), finding));
    Optional<Cost> cost = Cost.of(before);
    if (cost.isEmpty()) {
      return new Tuned(
          goal, before, Advice.untried("the job did not complete"), List.of(), Optional.empty());
    }
    fullRunNanos = System.nanoTime() - startNanos;
    deadlineNanos -= (long) (RESERVE * (double) fullRunNanos);
    runs.limitBy(before.messages());
    JobReport report = Internals.reportOf(before);
    Optional<Cost> again = repeated(cost.get());
    // The trials meet what the first run has left, such as its files, as the second run has.
    Search search =
        new Search(
            new Search.Tried(report.job().orElseThrow(), again.orElse(cost.get())), goal::of, this);
    if (again.isPresent()) {
      search.tryTogether(
          Candidates.of(report, report.totals().profile().kept()).stream()
              .map(group -> withoutCommandLine(group, report.job().orElseThrow().options()))
              .toList());
    }
    Advice advice =
        new Advice(
            search.steps(),
            true,
            search.trials(),
            again.isPresent() && search.isComplete() && !wasCutShort ? "" : "the budget ended");
    runs.limitBy(Long.MAX_VALUE >> Byte.SIZE);
    Optional<Tuned.Found> found =
        search.steps().isEmpty()
            ? Optional.empty()
            : Optional.of(confirm(search, cost.get(), report));
    if (found.filter(each -> each.after().outcome() == Outcome.COMPLETED).isEmpty()) {
      // A trial that was replayed or broken off has left the job's files empty or half-written.
      listener.onRun("the job as it is, for its files");
      runs.run(recording(Recording.OFF), false, Optional.empty())
          .ifPresent(ScriptTrials::removeNumberedFiles);
    }
    return new Tuned(goal, before, advice, trials, found);
  }

  private static void removeNumberedFiles(Result result) {
    Internals.reportOf(result).files().ifPresent(JobFiles::removeNumbered);
  }

  /** A setting of the command line would win over the new script's. */
  private static Candidates.Group withoutCommandLine(Candidates.Group group, PjsubOptions options) {
    Predicate<String> isGiven =
        name -> options.get(name).filter(value -> value.line() == 0).isPresent();
    if (group.kind() == Candidates.Kind.MAP
        && ProposedPlacement.REPLACED_OPTIONS.stream().anyMatch(isGiven)) {
      return new Candidates.Group(group.kind(), group.part(), _ -> List.of());
    }
    return new Candidates.Group(
        group.kind(),
        group.part(),
        shaped ->
            group.changes().apply(shaped).stream()
                .filter(change -> change.options().keySet().stream().noneMatch(isGiven))
                .toList());
  }

  /**
   * Runs the unchanged job again, since a gain means nothing unless that takes as long. Empty if
   * the budget ends first.
   */
  private Optional<Cost> repeated(Cost first) {
    listener.onRun("the same again");
    Optional<Result> again = timed(Change.NONE);
    if (again.isEmpty()) {
      return Optional.empty();
    }
    double tolerance =
        ALIKE * (first.programSeconds() > 0 ? first.programSeconds() : first.seconds());
    if (Cost.of(again.get())
        .filter(cost -> Math.abs(cost.seconds() - first.seconds()) <= tolerance)
        .isPresent()) {
      return Cost.of(again.get());
    } else if (replays) {
      // The script may read what a program writes, which a replay does not.
      replays = false;
      return repeated(first);
    }
    throw new BadInput(
        String.format(
            Locale.ROOT,
            "the unchanged script took %.6f s, and then %s %.6f s, so no gain could be trusted. Let"
                + " it start afresh on each run.",
            first.seconds(),
            again.get().outcome() == Outcome.COMPLETED ? "took" : "failed after",
            again.get().seconds()));
  }

  private Path script() {
    return job.directory().resolve(job.work().name());
  }

  private JobSpec recording(Recording recording) {
    return job.varied(Variation.NONE, job.chance(), recording);
  }

  private Optional<Duration> timeLeft() {
    return Optional.of(Duration.ofNanos(deadlineNanos - System.nanoTime()));
  }

  @Override
  public boolean canAfford(Change change) {
    return deadlineNanos - System.nanoTime()
        > (change.changesComputation() ? fullRunNanos : trialNanos);
  }

  private Optional<Result> timed(Change change) {
    long startNanos = System.nanoTime();
    Optional<Result> result =
        change.run(recording(Recording.OFF), changed -> runs.run(changed, replays, timeLeft()));
    long nanos = System.nanoTime() - startNanos;
    result.ifPresent(ScriptTrials::removeNumberedFiles);
    wasCutShort |= result.isEmpty() && System.nanoTime() - deadlineNanos >= 0;
    trialNanos = trialNanos == 0 ? nanos : Math.min(trialNanos, nanos);
    return result;
  }

  @Override
  public Optional<Search.Tried> run(Change change) {
    listener.onRun(change.toString());
    Optional<Result> result = timed(change);
    Optional<Cost> cost = result.flatMap(Cost::of);
    String status = result.map(each -> Internals.reportOf(each).status()).orElse("broken-off");
    trials.add(
        new Tuned.Trial(change.settings(), status, cost.stream().mapToDouble(goal::of).findAny()));
    listener.onTried(cost.map(each -> goal.text(goal.of(each))).orElse(status));
    return cost.map(
        each ->
            new Search.Tried(Internals.reportOf(result.orElseThrow()).job().orElseThrow(), each));
  }

  /** Runs the new script itself, with its programs and with no limit. */
  private Tuned.Found confirm(Search search, Cost before, JobReport report) {
    listener.onRun("the new script, in full");
    Path given = script();
    JobScript script = JobScript.read(given, job.words(), new Findings());
    String note = "# Tuned by Fujizuka for " + goal.word() + ".";
    Function<Path, byte[]> text =
        hostfile ->
            ScriptEditor.changed(
                script, report.job().orElseThrow().options(), search.made(), hostfile, note);
    Result after =
        search
            .made()
            .map()
            .map(
                map ->
                    map.trying(job, (_, hostfile) -> runDraft(given, text.apply(hostfile), report)))
            .orElseGet(() -> runDraft(given, text.apply(Path.of("")), report));
    return new Tuned.Found(
        given,
        script,
        text,
        search.made(),
        search.cost(),
        after,
        Cost.of(after).filter(cost -> search.gains(before, cost)).isPresent());
  }

  /** The draft lies beside the script, so that it finds the same neighbours through {@code $0}. */
  private Result runDraft(Path script, byte[] text, JobReport report) {
    Path draft = Scratch.watch(script.resolveSibling(".fujizuka-" + UUID.randomUUID() + ".sh"));
    try {
      AtomicFile.writeLike(draft, text, script);
      Variation named =
          Variation.ofOptions(List.of("-N", report.files().orElseThrow().name()), List.of());
      return runs.run(
              job.running(new Work.Script(draft.toString()))
                  .varied(named, job.chance(), job.recording()),
              false,
              Optional.empty())
          .orElseThrow();
    } finally {
      Scratch.remove(draft);
    }
  }
}
