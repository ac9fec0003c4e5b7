package org.fujizuka.replay.play;

import java.util.Arrays;
import java.util.List;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.protocol.result.Notice;
import org.fujizuka.replay.record.Cut;
import org.fujizuka.replay.record.Node;
import org.fujizuka.replay.record.Series;
import org.fujizuka.replay.record.Work;

/**
 * Takes one rank through the first passes of a long loop, and then past those that are left out.
 * Each of those takes its recorded work, and as long in MPI as the measured ones did. Their system
 * calls are still made.
 */
final class Extrapolation extends Task {
  /**
   * The passes are left out in so many steps, so that a job that reaches its limit has true shares
   * of time.
   */
  private static final int SLICES = 8;

  /** The measured parts may differ by this part of a pass. */
  private static final double STEADY = 0.05;

  /** What the next step has to do. */
  private enum Stage {
    WARM_UP,
    START_MEASURING,
    END_PART,
    END_LAST_PASS,
    LEAVE_OUT
  }

  private final ReplayedRank rank;
  private final Node.Loop loop;
  private final Cut cut;
  private final long first;

  /** A node's messages are counted by one of its ranks. */
  private final boolean counts;

  private final long[] waits;
  private Stage stage = Stage.WARM_UP;
  private long[] messages = new long[0];
  private int part;
  private long startPs;

  /** The rank's time in MPI when the passes that are being measured began. */
  private long waitedBeforePs;

  private double waitPs;
  private double owedPs;

  // The left-out passes before the slice that is under way, and up to its end.
  private long done;
  private long next;

  /** {@code first} is the run of the loop's body with which it starts. */
  Extrapolation(ReplayedRank rank, Node.Loop loop, Cut cut, long first) {
    this.rank = rank;
    this.loop = loop;
    this.cut = cut;
    this.first = first;
    counts = rank.process.endpoint().index() == 0;
    waits = new long[cut.parts()];
  }

  @Override
  protected boolean step() {
    switch (stage) {
      case WARM_UP -> play(0, cut.warming(), Stage.START_MEASURING);
      case START_MEASURING -> {
        messages = counts ? rank.services.sentByNode() : messages;
        startPs = rank.process.endpoint().clockPs();
        rank.toLog(log -> log.weigh(weight()));
        playPart();
      }
      case END_PART -> {
        waits[part++] = rank.waitedPs() - waitedBeforePs;
        if (part < waits.length) {
          playPart();
        } else {
          rank.toLog(log -> log.weigh(1 / weight()));
          measure();
          play(cut.simulated() - 1, 1, Stage.END_LAST_PASS);
        }
      }
      case END_LAST_PASS -> {
        long lastPs = rank.waitedPs() - waitedBeforePs;
        // With one part there is no middle one, and a delay is in at most one of the two.
        waitPs = cut.parts() == 1 ? Math.min(waitPs, (double) lastPs) : waitPs;
        // A neighbour that has already gone on may hold this rank up, and that time must not count
        // twice.
        owedPs = waitPs - (double) lastPs;
        stage = Stage.LEAVE_OUT;
        rank.toLog(log -> log.leaveOut(true));
      }
      case LEAVE_OUT -> {
        return leaveOutSlice();
      }
    }
    return true;
  }

  /** For how many passes each measured one stands. */
  private double weight() {
    return 1 + cut.leftOut() / ((double) cut.parts() * cut.part());
  }

  private void playPart() {
    play(cut.warming() + (long) part * cut.part(), cut.part(), Stage.END_PART);
  }

  private void play(long from, long passes, Stage then) {
    waitedBeforePs = rank.waitedPs();
    rank.beginPasses(loop, first + from, first + from + passes);
    stage = then;
  }

  /** Counts the slice whose time has passed, and begins the next if there is one. */
  private boolean leaveOutSlice() {
    if (next > done) {
      count();
      rank.leaveOut((next - done) * loop.stepsOfPass());
      done = next;
    }
    if (done >= cut.leftOut()) {
      rank.toLog(log -> log.leaveOut(false));
      return false;
    }
    long toSystemCall = Math.max(1, Math.ceilDiv(rank.callsToNextSystemCall(), loop.stepsOfPass()));
    next +=
        Math.min(Math.min(toSystemCall, cut.leftOut() - done), Math.ceilDiv(cut.leftOut(), SLICES));
    owedPs += waitPs * (double) (next - done);
    beginPause(first + cut.simulated() + done, first + cut.simulated() + next);
    return true;
  }

  /**
   * The middle one of the parts counts, since a delay from the program's start may pass through the
   * ranks at any time.
   */
  private void measure() {
    long[] sent = messages;
    messages = counts ? rank.services.sentByNode() : messages;
    Arrays.setAll(messages, at -> messages[at] - sent[at]);
    Arrays.sort(waits);
    waitPs = waits[waits.length / 2] / (double) cut.part();
    if (waits.length > 1
        && Math.min(waits[1] - waits[0], waits[2] - waits[1])
            > STEADY * (rank.process.endpoint().clockPs() - startPs) / cut.parts()) {
      rank.services.notice(
          Notice.Kind.UNSTEADY_STEPS,
          "the passes from which a loop was extrapolated differ by over 5 %, and so may its time."
              + " Run with --steps all to simulate every pass.");
    }
  }

  /** Begins the time of some runs of the loop's body, and the time in MPI that is owed. */
  private void beginPause(long from, long to) {
    Work work = rank.work;
    long computePs =
        sum(work.computePs(), loop.body(), from, to) + sum(work.briefPs(), loop.body(), from, to);
    long idlePs = sum(work.idlePs(), loop.body(), from, to);
    long spentPs = Math.clamp((long) -owedPs, 0, computePs + idlePs);
    long ofCompute = Math.min(spentPs, computePs);
    long inMpiPs = Math.max(0, (long) owedPs);
    if (inMpiPs > 0) {
      rank.process.tasks().begin(rank.process.clock().spending(TimeUse.MPI, inMpiPs));
    }
    // This is begun later, so it runs first.
    rank.process
        .tasks()
        .begin(rank.pauseOf(computePs - ofCompute, idlePs - (spentPs - ofCompute), 0));
    rank.countAsOwn(spentPs);
    owedPs += (double) (spentPs - inMpiPs);
  }

  static long sum(List<Series> pauses, List<Node> nodes, long from, long to) {
    long sum = 0;
    for (Node node : nodes) {
      sum +=
          switch (node) {
            case Node.Leaf leaf -> pauses.get(leaf.statement()).sum(from, to);
            case Node.Loop inner ->
                sum(pauses, inner.body(), from * inner.passes(), to * inner.passes());
          };
    }
    return sum;
  }

  @SuppressWarnings("EnumOrdinal")
  private void count() {
    if (counts) {
      double measured = cut.parts() * cut.part();
      long[] more =
          Arrays.stream(messages)
              .map(
                  sent ->
                      Math.round(sent / measured * (double) next)
                          - Math.round(sent / measured * (double) done))
              .toArray();
      more[Protocol.STORAGE.ordinal()] = 0;
      rank.services.countUnsent(more);
    }
  }
}
