package org.fujizuka.mpi.internal.collective.call;

import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Requirement;
import org.fujizuka.mpi.internal.collective.selection.AlgorithmSelector;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.mpi.internal.statistics.StatisticsText;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/** Runs a collective on the gates or with the selected algorithm, and counts it. */
final class CollectiveRun {
  private static final Set<Collective> SYNCHRONISING =
      EnumSet.of(
          Collective.BARRIER, Collective.ALLREDUCE, Collective.ALLGATHER, Collective.ALLTOALL);

  private final Invocation call;
  private final Collective collective;
  private final Operands operands;
  private final long startPs;

  /** Null on the gates. */
  private @Nullable Algorithm ran;

  private CollectiveRun(Invocation call, Collective collective, Operands operands) {
    this.call = call;
    this.collective = collective;
    this.operands = operands;
    startPs = call.process.endpoint().clockPs();
  }

  /** Begins a collective that the program has called. */
  static Pipeline start(
      Invocation call, Collective collective, Operands operands, boolean onGates) {
    CollectiveRun run = new CollectiveRun(call, collective, operands);
    RankLog log = call.process.endpoint().log();
    if (log != null && call.isBlocking()) {
      log.trace(
          TraceEvent.Kind.COLLECTIVE,
          run.startPs,
          call.context,
          call.call().root(),
          call.rank(),
          run.ownBytes());
    }
    return (onGates ? run.onGates() : run.select()).then(run::count);
  }

  /** Begins a collective that the program has called, and that cannot use the gates. */
  static Pipeline inSoftware(Invocation call, Collective collective, Operands operands) {
    return start(call, collective, operands, false);
  }

  /** Begins a collective that is a step of another, and so is not counted. */
  static Pipeline nested(Invocation call, Collective collective, Operands operands) {
    return new CollectiveRun(call, collective, operands).select();
  }

  private Pipeline onGates() {
    show("barrier gates", Counters.GATES, 0);
    return call.comm.gates().start(call, collective, operands);
  }

  /** Agreeing on the types costs messages, so the ranks do it only for an algorithm that asks. */
  private Pipeline select() {
    call.spend(call.costs().selectPs());
    AlgorithmSelector.Choice hoped = choose();
    if (hoped.algorithm().origin() != Algorithm.Origin.TOFU || call.allPredefined != null) {
      return run(hoped);
    }
    return Agreement.onTypes(call)
        .followedBy(() -> run(call.hasPredefinedTypes() ? hoped : choose()));
  }

  private Pipeline run(AlgorithmSelector.Choice choice) {
    call.spend(choice.isSubstitute() ? call.costs().selectPs() : 0);
    ran = choice.algorithm();
    show(ran.name(), ran.number(), choice.segmentBytes());
    return call.startWithScratch(() -> choice.start(call, operands));
  }

  private void count() {
    if (call.isBlocking() && SYNCHRONISING.contains(collective)) {
      call.comm.synchronisedBy(call.call());
    }
    int number = ran == null ? Counters.GATES : ran.number();
    long tookPs = call.process.endpoint().clockPs() - startPs;
    if (call.isBlocking()) {
      call.process.endpoint().totals().addCollective(collective, number, tookPs);
    }
    Counters counters = call.process.transport().counters();
    if (counters != null && call.isBlocking()) {
      Footprint footprint = call.footprint();
      counters.countCollective(
          collective,
          ran == null ? Counters.Category.GATES : ran.category(),
          number,
          ownBytes(),
          StatisticsText.nodes(
              footprint.nodes(), footprint.logical().map(Box::shape).orElse(new int[0])),
          call.size(),
          tookPs);
    }
  }

  private AlgorithmSelector.Choice choose() {
    AlgorithmSelector algorithms = call.process.launch().selector();
    return call.isLevel
        ? algorithms.chooseByRules(call, collective, operands)
        : algorithms.choose(call, collective, operands, this::warn);
  }

  private void warn(Algorithm forced, Requirement unmet) {
    call.process
        .endpoint()
        .notice(
            Notice.Kind.INAPPLICABLE_ALGORITHM,
            () ->
                "the forced "
                    + forced.collective().key()
                    + " algorithm "
                    + forced.name()
                    + " needs "
                    + unmet.description()
                    + ", so "
                    + call.call().name()
                    + " on "
                    + call.size()
                    + " ranks ran the library's own choice. Force another, or change the job's"
                    + " shape.");
  }

  /** The size for the statistics. Unlike the selection, they may use what only this rank knows. */
  private long ownBytes() {
    return switch (collective) {
      case GATHERV, SCATTERV -> operands.data().bytes();
      case ALLTOALLV, ALLTOALLW -> operands.parts().whole().bytes() / call.size();
      default -> (long) AlgorithmSelector.sizes(call, collective, operands).bytes();
    };
  }

  private void show(String name, int number, long segmentBytes) {
    if (call.process.launch().config().tuning().showsDecisions() > (call.comm.id() == 0 ? 0 : 1)
        && call.rank() == 0) {
      call.process
          .launch()
          .printError(
              call.process.rank(),
              String.format(
                      Locale.ROOT,
                      "coll_select: %s of %.0f bytes on %d ranks: %s (%d), segment size %d%n",
                      collective.title(),
                      AlgorithmSelector.sizes(call, collective, operands).bytes(),
                      call.size(),
                      name,
                      number,
                      segmentBytes)
                  .getBytes(StandardCharsets.UTF_8));
    }
  }
}
