package org.fujizuka.mpi.internal.collective.selection;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.Selection;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Requirement;
import org.fujizuka.mpi.internal.collective.Team;

/**
 * Chooses the algorithm for a collective that runs in software: the one that the user has forced,
 * or else the first applicable candidate of the machine's rules. Immutable.
 */
public final class AlgorithmSelector {
  /**
   * An algorithm, and the size of its segments, or 0 if it moves its data whole.
   *
   * @param isSubstitute whether another was chosen first, which has passed the call on
   */
  public record Choice(Algorithm algorithm, long segmentBytes, boolean isSubstitute) {
    public Pipeline start(Team team, Operands operands) {
      return algorithm.body().start(team, operands.inSegments(segmentBytes));
    }
  }

  /** No rule tells communicators apart that have more ranks than this. */
  private static final int MOST_RANKS_OF_RULES = 1 << 17;

  private final Selection rules;
  private final Map<Collective, Algorithm> forced = new EnumMap<>(Collective.class);
  private final Map<Collective, Long> forcedSegmentBytes = new EnumMap<>(Collective.class);

  public AlgorithmSelector(Selection rules, Mca mca) {
    this.rules = rules;
    for (Collective collective : Collective.values()) {
      mca.algorithm(collective).ifPresent(word -> forced.put(collective, named(collective, word)));
      mca.segmentBytes(collective).ifPresent(bytes -> forcedSegmentBytes.put(collective, bytes));
    }
  }

  /**
   * Every rank of the team must call this, and all get the same answer.
   *
   * @param onInapplicable is told of a forced algorithm that cannot run, and of what it needs
   */
  public Choice choose(
      Team team,
      Collective collective,
      Operands operands,
      BiConsumer<Algorithm, Requirement> onInapplicable) {
    Algorithm wanted = forced.get(collective);
    if (wanted != null) {
      Requirement unmet = wanted.unmet(team, operands);
      if (unmet == null) {
        return choice(team, operands, wanted, segmentBytesOfForced(team, wanted, operands));
      }
      onInapplicable.accept(wanted, unmet);
    }
    return chooseByRules(team, collective, operands);
  }

  /** Ignores a forced algorithm, which does not apply to the steps of a two-level algorithm. */
  public Choice chooseByRules(Team team, Collective collective, Operands operands) {
    for (Selection.Candidate candidate :
        rules.candidates(collective, sizes(team, collective, operands))) {
      Algorithm algorithm = named(collective, candidate.algorithm());
      if (algorithm.unmet(team, operands) == null) {
        return choice(team, operands, algorithm, candidate.segmentBytes());
      }
    }
    return choice(team, operands, Algorithms.ALL.of(collective).getFirst(), 0);
  }

  /**
   * Open MPI's algorithms move their data whole when they are forced. A Tofu algorithm takes the
   * segments that the rules give to any of its kind at this size, if need be for more ranks.
   */
  private long segmentBytesOfForced(Team team, Algorithm forced, Operands operands) {
    if (forced.origin() != Algorithm.Origin.TOFU) {
      return 0;
    }
    Collective collective = forced.collective();
    Selection.Call call = sizes(team, collective, operands);
    for (int ranks = call.ranks();
        ranks <= Math.max(call.ranks(), MOST_RANKS_OF_RULES);
        ranks *= 2) {
      Selection.Call larger =
          new Selection.Call(ranks, call.nodes(), call.bytes(), call.totalBytes());
      for (Selection.Candidate candidate : rules.candidates(collective, larger)) {
        if (candidate.segmentBytes() > 0
            && named(collective, candidate.algorithm()).origin() == Algorithm.Origin.TOFU) {
          return candidate.segmentBytes();
        }
      }
    }
    return 0;
  }

  private Choice choice(Team team, Operands operands, Algorithm chosen, long segmentBytes) {
    Algorithm running = chosen.inEffect(team, operands);
    return new Choice(
        running,
        forcedSegmentBytes.getOrDefault(chosen.collective(), segmentBytes),
        running.number() != chosen.number());
  }

  private static Algorithm named(Collective collective, String word) {
    return Algorithms.ALL
        .find(collective, word)
        .orElseThrow(
            () -> new IllegalStateException(collective.key() + " has no algorithm " + word));
  }

  /** The sizes that rules test. Those that not every rank knows, as in some v forms, count as 0. */
  public static Selection.Call sizes(Team team, Collective collective, Operands operands) {
    long total =
        switch (collective) {
          case ALLGATHER, ALLGATHERV, ALLTOALL, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
              operands.parts().whole().bytes();
          case GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW -> 0;
          default -> operands.data().bytes() * team.size();
        };
    return new Selection.Call(
        team.size(), team.footprint().nodes(), total / (double) team.size(), total);
  }
}
