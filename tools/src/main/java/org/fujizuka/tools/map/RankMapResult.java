package org.fujizuka.tools.map;

import java.nio.file.Path;
import java.util.Optional;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.config.units.Picos;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.placement.ProposedPlacement;

/**
 * What a {@link RankMapSearch} has found. If the job did not complete as it is, nothing was
 * searched, and the methods about hops and the hostfile throw {@link IllegalStateException}.
 */
public final class RankMapResult {
  /** One microsecond, the last digit that the command prints. */
  private static final long LEAST_GAIN_PS = 1_000_000;

  /** How the search ended. */
  public enum Conclusion {
    /** The programs are faster with the new placement. */
    FASTER,
    /** The new placement has fewer hops, but the programs are no faster. */
    NOT_FASTER,
    /** No placement saves over 1 % of the hops, so the job ran only once. */
    NOT_SHORTER,
    /** The job did not complete as it is. */
    FAILED_BEFORE,
    /** The job did not complete with the new placement. */
    FAILED_AFTER
  }

  private final Result before;
  private final Optional<ProposedPlacement> found;
  private final Optional<Result> after;

  RankMapResult(Result before, Optional<ProposedPlacement> found, Optional<Result> after) {
    this.before = before;
    this.found = found;
    this.after = after;
  }

  /** The programs' time decides, since it grows with a real run's length and start-up does not. */
  public Conclusion conclusion() {
    if (after.isEmpty()) {
      return found.isEmpty() ? Conclusion.FAILED_BEFORE : Conclusion.NOT_SHORTER;
    } else if (after.get().outcome() != Outcome.COMPLETED) {
      return Conclusion.FAILED_AFTER;
    }
    return savedPs() < LEAST_GAIN_PS ? Conclusion.NOT_FASTER : Conclusion.FASTER;
  }

  /** The run of the job as it is. */
  public Result before() {
    return before;
  }

  /** The run with the new placement, if there was one. */
  public Optional<Result> after() {
    return after;
  }

  /** By how much {@link Result#programSeconds} fell; 0 unless both runs completed. */
  public double savedSeconds() {
    return Picos.toSeconds(savedPs());
  }

  private long savedPs() {
    return after
        .filter(result -> result.outcome() == Outcome.COMPLETED)
        .map(result -> programsPs(before) - programsPs(result))
        .orElse(0L);
  }

  private static long programsPs(Result result) {
    return Internals.reportOf(result).totals().programsPs();
  }

  /** The hops that an average byte travels in the job as it is. */
  public double hopsBefore() {
    return placement().hopsBefore();
  }

  /** The same on the best placement that was found. */
  public double hopsAfter() {
    return placement().hopsAfter();
  }

  /** That placement as a {@code rank-map-hostfile}, with a line of coordinates for each rank. */
  public String hostfile() {
    return placement().hostfile();
  }

  /**
   * Writes {@link #hostfile}. It replaces no file but an earlier hostfile.
   *
   * @throws IllegalArgumentException if that file cannot be written
   */
  public void writeHostfile(Path file) {
    String text = hostfile();
    Refusals.asIllegalArgument(
        () -> new OutputFile(OutputFile.Kind.HOSTFILE, file).write(out -> out.write(text)));
  }

  /**
   * The argument of {@code --mpi} that uses the hostfile, in place of the job's own rank-map
   * options. The file's path must have no comma or quote.
   */
  public String mpiParameters(Path file) {
    return placement().parameters(file);
  }

  private ProposedPlacement placement() {
    return found.orElseThrow(
        () -> new IllegalStateException("nothing was searched, since the job ended as " + before));
  }
}
