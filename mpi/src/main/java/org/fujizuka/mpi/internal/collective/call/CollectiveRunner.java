package org.fujizuka.mpi.internal.collective.call;

import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.Selection;
import org.fujizuka.config.mpi.Selection.Candidate;
import org.fujizuka.mpi.internal.collective.Applicability;
import org.fujizuka.mpi.internal.collective.Catalogue;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.mpi.internal.statistics.StatisticsText;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between the gates and the algorithms for each collective, runs it and counts it.
 * Immutable.
 */
public final class CollectiveRunner {
  private static final Collective.Algorithm GATES =
      new Collective.Algorithm("barrier gates", Counters.GATES);

  private static final Set<Collective> SYNCHRONISING =
      EnumSet.of(
          Collective.BARRIER, Collective.ALLREDUCE, Collective.ALLGATHER, Collective.ALLTOALL);

  private final Selection selection;
  private final boolean sameCount;

  /** 1 for the choices on the world, 2 for all. */
  private final int showsDecisions;

  private final Map<Collective, Collective.Algorithm> forced = new EnumMap<>(Collective.class);
  private final Map<Collective, Long> segments = new EnumMap<>(Collective.class);

  public CollectiveRunner(Machine machine, Mca mca) {
    selection = machine.selection();
    sameCount = mca.isOn(Mca.Parameter.COLL_TUNED_BCAST_SAME_COUNT);
    showsDecisions = mca.get(Mca.Parameter.COLL_SELECT_SHOW_DECISION_PROCESS);
    for (Collective collective : Collective.values()) {
      mca.algorithm(collective).ifPresent(algorithm -> forced.put(collective, algorithm));
      mca.segmentBytes(collective).ifPresent(bytes -> segments.put(collective, bytes));
    }
  }

  boolean needsSameCount() {
    return sameCount;
  }

  /** Runs a call of the program's. */
  void run(Invocation call, Collective collective, Operands operands, boolean onGates) {
    long startPs = call.process.endpoint().clockPs();
    Collective.Algorithm ran = GATES;
    if (onGates) {
      show(call, collective, operands, new Candidate(GATES, 0));
      call.seat.gates.run(call, collective, operands);
    } else {
      ran = runInSoftware(call, collective, operands);
    }
    if (call.isBlocking() && SYNCHRONISING.contains(collective)) {
      call.seat.synchronisedBy(call.call());
    }
    Counters counters = call.process.transport().counters();
    if (counters != null && call.isBlocking()) {
      Footprint footprint = call.footprint();
      counters.countCollective(
          collective,
          ran,
          ownBytes(call, collective, operands),
          StatisticsText.nodes(
              footprint.nodes(), footprint.logical().map(Box::shape).orElse(new int[0])),
          call.size(),
          call.process.endpoint().clockPs() - startPs);
    }
  }

  Collective.Algorithm runInSoftware(Invocation call, Collective collective, Operands operands) {
    call.spend(call.costs().selectPs());
    Candidate chosen = choose(call, collective, operands);
    String name =
        Applicability.inEffect(collective, chosen.algorithm().name(), call, operands, sameCount);
    Candidate running =
        new Candidate(
            name.equals(chosen.algorithm().name())
                ? chosen.algorithm()
                : collective.algorithm(name).orElseThrow(),
            segments.getOrDefault(collective, chosen.segmentBytes()));
    show(call, collective, operands, running);
    if (Applicability.registersBuffers(running.algorithm())) {
      call.spend(call.costs().directSetupPs());
    }
    Operands cut = operands.inSegments(running.segmentBytes());
    call.withScratch(() -> Catalogue.run(collective, name, call, cut));
    return running.algorithm();
  }

  private Candidate choose(Invocation call, Collective collective, Operands operands) {
    List<Candidate> candidates =
        selection.candidates(collective, sizes(call, collective, operands));
    Collective.Algorithm wanted = call.isLevel ? null : forced.get(collective);
    if (wanted != null) {
      String lack = lack(call, collective, wanted);
      if (lack == null) {
        return new Candidate(
            wanted,
            candidates.stream()
                .mapToLong(Candidate::segmentBytes)
                .filter(bytes -> bytes > 0)
                .findFirst()
                .orElse(0));
      }
      call.process
          .endpoint()
          .notice(
              Notice.Kind.INAPPLICABLE_ALGORITHM,
              () ->
                  "the forced "
                      + collective.key()
                      + " algorithm "
                      + wanted.name()
                      + " needs "
                      + lack
                      + ", so "
                      + call.call().name()
                      + " on "
                      + call.size()
                      + " ranks ran the library's own choice. Force another, or change the job's"
                      + " shape.");
    }
    for (Candidate candidate : candidates) {
      if (lack(call, collective, candidate.algorithm()) == null) {
        return candidate;
      }
    }
    throw new IllegalStateException("no algorithm of " + collective + " is applicable");
  }

  private static @Nullable String lack(
      Invocation call, Collective collective, Collective.Algorithm algorithm) {
    String lack = Applicability.lack(collective, algorithm, call);
    if (lack != null || !algorithm.isTofu()) {
      return lack;
    }
    if (call.allPredefined == null) {
      call.allPredefined = Agreement.allHold(call, call.isPredefined());
    }
    return call.allPredefined ? null : "a predefined type on every rank";
  }

  /** Only what every rank knows may steer the choice, which leaves nothing for some v forms. */
  private static Selection.Call sizes(Invocation call, Collective collective, Operands operands) {
    long total =
        switch (collective) {
          case ALLGATHER, ALLGATHERV, ALLTOALL, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
              operands.parts().whole().bytes();
          case GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW -> 0;
          default -> operands.data().bytes() * call.size();
        };
    return new Selection.Call(
        call.size(), call.footprint().nodes(), total / (double) call.size(), total);
  }

  /** For the statistics, in which a rank may go by what it alone knows. */
  private static long ownBytes(Invocation call, Collective collective, Operands operands) {
    return switch (collective) {
      case GATHERV, SCATTERV -> operands.data().bytes();
      case ALLTOALLV, ALLTOALLW -> operands.parts().whole().bytes() / call.size();
      default -> (long) sizes(call, collective, operands).bytes();
    };
  }

  private void show(Invocation call, Collective collective, Operands operands, Candidate choice) {
    if (showsDecisions > (call.seat.id() == 0 ? 0 : 1) && call.rank() == 0) {
      call.process
          .launch()
          .printError(
              call.process.rank(),
              String.format(
                      Locale.ROOT,
                      "coll_select: %s of %.0f bytes on %d ranks: %s (%d), segment size %d%n",
                      collective.title(),
                      sizes(call, collective, operands).bytes(),
                      call.size(),
                      choice.algorithm().name(),
                      choice.algorithm().number(),
                      choice.segmentBytes())
                  .getBytes(StandardCharsets.UTF_8));
    }
  }
}
