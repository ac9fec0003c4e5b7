package org.fujizuka.tools.map;

import java.util.Optional;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.result.JobProfile;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.internal.RepeatedRuns;
import org.fujizuka.tools.placement.ProposedPlacement;

/**
 * Searches for a better placement of a job's ranks, as {@code fujizuka map} does. It runs the job
 * to record who talks to whom, searches for the placement with the fewest hops, and runs that to
 * see whether it is faster. Immutable.
 *
 * {@snippet :
 * RankMapResult map = RankMapSearch.of(Scenario.defaults().submitScript(Path.of("job.sh"))).run();
 * if (map.conclusion() == RankMapResult.Conclusion.FASTER) {
 *   map.writeHostfile(Path.of("job.hostfile"));
 * }
 * }
 */
public final class RankMapSearch {
  // Only rank 0 is traced, since the search needs no timeline.
  private static final Recording EVERY_PAIR = new Recording(Recording.Depth.PAIRS, new int[] {0});
  private static final Recording LAUNCHES = new Recording(Recording.Depth.GROUPS, new int[] {0});

  /** Is told of each step and each run. It gets a finding only once, even if both runs have it. */
  public interface Listener extends RunListener {
    /** Comes before the job runs as it is. */
    default void onFirstRun() {}

    /** Comes when that run has completed, before the search. */
    default void onSearch() {}

    /**
     * Comes after the search, before any second run.
     *
     * @param noncont whether the job gets other nodes each time, so that only the choice of the
     *     ranks that share a node carries over to the real machine
     */
    default void onSearchEnd(Result before, double hopsBefore, boolean noncont) {}
  }

  private final Submission submission;
  private final Listener listener;

  private RankMapSearch(Submission submission, Listener listener) {
    this.submission = submission;
    this.listener = listener;
  }

  /** The job runs twice, so it must not depend on what its first run has left. */
  public static RankMapSearch of(Submission submission) {
    return new RankMapSearch(submission, new Listener() {});
  }

  /** The listener is called on the thread that calls {@code run}. */
  public RankMapSearch listener(Listener progress) {
    return new RankMapSearch(submission, progress);
  }

  /**
   * Runs the search. A job that PJM refuses or that fails gives a result, not an exception.
   *
   * @throws IllegalArgumentException if no launch is placed by the job's rank map, or the two runs
   *     make different numbers of launches. Also if the job's options cannot be read or ask for a
   *     bulk job, which the listener then gets as a refusal
   */
  public RankMapResult run() {
    try (Emulator emulator = Emulator.open(submission.scenario())) {
      return run(emulator);
    }
  }

  /** The same on an emulator that is open already, and stays so. */
  public RankMapResult run(Emulator emulator) {
    return Refusals.asIllegalArgument(
        () -> search(new RepeatedRuns(submission, emulator, listener)));
  }

  private RankMapResult search(RepeatedRuns runs) {
    var _ = RepeatedRuns.requireSingleJob(submission, listener);
    listener.onFirstRun();
    Result before = runs.replay(recording(EVERY_PAIR));
    if (before.outcome() != Outcome.COMPLETED) {
      return new RankMapResult(before, Optional.empty(), Optional.empty());
    }
    listener.onSearch();
    Job job = Internals.reportOf(before).job().orElseThrow();
    ProposedPlacement found = ProposedPlacement.search(job, profile(before).kept());
    listener.onSearchEnd(before, found.hopsBefore(), job.allocation().mode() == Site.Mode.NONCONT);
    if (!found.isShorter()) {
      return new RankMapResult(before, Optional.of(found), Optional.empty());
    }
    Result after = found.trying(recording(LAUNCHES), (mapped, _) -> runs.replay(mapped));
    if (after.outcome() == Outcome.COMPLETED
        && profile(after).launches() != profile(before).launches()) {
      throw new BadInput(
          "the script made other launches the second time, so its two runs cannot be compared. Let"
              + " it start afresh on each run.");
    }
    return new RankMapResult(before, Optional.of(found), Optional.of(after));
  }

  private JobSpec recording(Recording recording) {
    JobSpec spec = Internals.specOf(submission);
    return spec.varied(Variation.NONE, spec.chance(), recording);
  }

  private static JobProfile profile(Result result) {
    return Internals.reportOf(result).totals().profile();
  }
}
