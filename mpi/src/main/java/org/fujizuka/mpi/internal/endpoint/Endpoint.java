package org.fujizuka.mpi.internal.endpoint;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.fujizuka.actors.launch.Copies;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.actors.statistics.RankTotals;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.config.hardware.Noise;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.GateMessage;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.TniMessage.Put;
import org.fujizuka.protocol.recording.Stamp;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/**
 * A rank's clock, and its access to the network: shared memory inside its node, and TNIs beyond.
 */
public final class Endpoint {
  /** Lets the sender choose the receiving TNI. */
  public static final int ANY_TNI = -1;

  private final TransportConfig config;
  private final RankContext context;
  private final int rank;
  private final int node;
  private final int index;

  /**
   * The rank's clock. It runs ahead of virtual time while the rank does what no other actor can
   * see.
   */
  private long clockPs;

  private long assistantPs;

  /** Null on a machine with no noise, and in a sample, whose ranks only show what they do. */
  private final @Nullable Interruptions interruptions;

  /** A copy of their next time, which saves each message a read of that object. */
  private long interruptedPs;

  private long lastInNodePs;

  // When this rank expects its own transfers to have left its first TNI, and the others.
  private long firstFreePs;
  private long @Nullable [] otherFreePs;

  /** A bit for each kind of notice that has been given. */
  private int noticesGiven;

  public Endpoint(TransportConfig config, RankContext context) {
    this.config = config;
    this.context = context;
    rank = context.rank();
    node = config.placement().node(rank);
    index = config.placement().indexOnNode(rank);
    Noise noise = config.machine().noise();
    interruptions =
        noise.perPs() == 0 || context.isAlone()
            ? null
            : new Interruptions(noise, config.resources().chance(), rank, context.nowPs());
    interruptedPs = interruptions == null ? Long.MAX_VALUE : interruptions.nextPs();
  }

  public TransportConfig config() {
    return config;
  }

  public int rank() {
    return rank;
  }

  public int node() {
    return node;
  }

  /** The rank's index among those of its node. */
  public int index() {
    return index;
  }

  public long clockPs() {
    return clockPs;
  }

  /** The rank's clock, less what noise has added. */
  public long quietClockPs() {
    return clockPs - (interruptions == null ? 0 : interruptions.lostPs());
  }

  /** Virtual time, which may be behind the rank's clock. */
  public long nowPs() {
    return context.nowPs();
  }

  public void spend(long picos) {
    clockPs = Math.min(Picos.NEVER, clockPs + picos);
  }

  public void advanceTo(long picos) {
    clockPs = Math.max(clockPs, picos);
  }

  /** Ends a wait, which lasts longer if the operating system has the core just then. */
  public void catchUp() {
    advanceTo(context.nowPs());
    if (clockPs > interruptedPs && interruptions != null) {
      clockPs = interruptions.resumePs(clockPs);
      interruptedPs = interruptions.nextPs();
    }
  }

  /** The time of some work that starts now on all of the rank's cores, with their interruptions. */
  public long withNoisePs(long workPs) {
    if (interruptions == null) {
      return workPs;
    }
    int cores = config.machine().processor().cores() / config.placement().ranksOn(node);
    long delayPs = interruptions.delayPs(clockPs, workPs, Math.max(1, cores));
    interruptedPs = interruptions.nextPs();
    return workPs + delayPs;
  }

  /** Spends the time of a copy between a program's buffer and the library's. */
  public void copy(long bytes) {
    copyFrom(rank, bytes);
  }

  /** The same for a copy out of a rank's memory, which may be another of this node. */
  public void copyFrom(int source, long bytes) {
    copyFrom(source, bytes, config.costs().copyPsPerByte());
  }

  public void copyFrom(int source, long bytes, double psPerByte) {
    int from =
        source != rank && sharesNodeWith(source) ? config.placement().indexOnNode(source) : index;
    stream(from, bytes, config.costs().copyPs(bytes, psPerByte));
  }

  /** Spends the time of a pass over the rank's own memory, for which a core alone needs so long. */
  public void stream(long bytes, long alonePs) {
    stream(index, bytes, alonePs);
  }

  private void stream(int from, long bytes, long alonePs) {
    if (alonePs > 0) {
      spend(context.copyPs(new Copies.Copy(index, from, bytes, alonePs), clockPs));
    }
  }

  /** Does work now, on the clock of an assistant core, whatever the program is doing. */
  public void runOnAssistantCore(Runnable work) {
    long programPs = clockPs;
    clockPs = Math.max(assistantPs, context.nowPs());
    work.run();
    assistantPs = clockPs;
    clockPs = programPs;
  }

  public boolean sharesNodeWith(int peer) {
    return config.placement().node(peer) == node;
  }

  /** The TNI that this rank uses at a position of its order of preference. */
  public int tni(int choice) {
    return (index + choice % config.tuning().tnis()) % config.network().tnis();
  }

  /** Spends the time of a send, and sends this much payload. Returns when it will have left. */
  public long transmit(int peer, long payloadBytes, int receivingTni, PeerMessage message) {
    return transmit(peer, payloadBytes, receivingTni, 0, message);
  }

  /** The same for a message that is delayed between nodes, which the sender does not wait for. */
  public long transmit(
      int peer, long payloadBytes, int receivingTni, long delayPs, PeerMessage message) {
    spend(config.costs().sendPs());
    if (sharesNodeWith(peer)) {
      return emit(peer, payloadBytes, 0, 0, Put.DIRECTLY, clockPs, message);
    }
    int choice = chooseTni(config.network().wirePs(payloadBytes + config.costs().headerBytes()));
    int remote =
        receivingTni == ANY_TNI
            ? (config.placement().indexOnNode(peer) + choice) % config.network().tnis()
            : receivingTni;
    emit(peer, payloadBytes, tni(choice), remote, Put.DIRECTLY, clockPs + delayPs, message);
    return choice == 0 ? firstFreePs : requireNonNull(otherFreePs)[choice];
  }

  /** Passes a message to a TNI, or to shared memory inside the node. Returns {@code atPs}. */
  public long emit(
      int peer,
      long payloadBytes,
      int tni,
      int receivingTni,
      int via,
      long atPs,
      PeerMessage message) {
    RankLog log = context.log();
    if (log != null) {
      log.sent(peer, payloadBytes + config.costs().headerBytes());
    }
    int peerNode = config.placement().node(peer);
    int peerIndex = config.placement().indexOnNode(peer);
    if (peerNode == node) {
      // The program and the assistant core send on two clocks, but a queue in memory keeps the
      // order.
      lastInNodePs =
          message instanceof PeerMessage.Envelope ? Math.max(atPs, lastInNodePs + 1) : lastInNodePs;
      context.sendInNode(
          peerIndex,
          (message instanceof PeerMessage.Envelope ? lastInNodePs : atPs)
              + config.costs().inNodePs(),
          message);
    } else {
      context.put(
          tni,
          atPs,
          new Put(
              peerNode,
              receivingTni,
              peerIndex,
              via,
              payloadBytes + config.costs().headerBytes(),
              message));
    }
    return atPs;
  }

  /** Sends a word of book-keeping, whose processor time is part of that of a receive. */
  public void putWord(int peer, PeerMessage message) {
    int remote = config.placement().indexOnNode(peer) % config.network().tnis();
    emit(peer, 0, tni(0), remote, Put.DIRECTLY, clockPs, message);
  }

  /** Sends an answer that the TNI gives at once, with no processor involved. */
  public void replyFromTni(int peer, long payloadBytes, PeerMessage message) {
    replyFromTni(peer, payloadBytes, tni(0), message);
  }

  /** Sends such an answer to a TNI that the peer has named. */
  public void replyFromTni(int peer, long payloadBytes, int receivingTni, PeerMessage message) {
    emit(peer, payloadBytes, tni(0), receivingTni, Put.DIRECTLY, context.nowPs(), message);
  }

  /** The first TNI that this rank has not kept busy, or else the one that is free soonest. */
  private int chooseTni(long wirePs) {
    int best = 0;
    long bestPs = Math.max(clockPs, firstFreePs);
    if (bestPs > clockPs) {
      if (otherFreePs == null) {
        otherFreePs = new long[config.tuning().tnis()];
      }
      for (int choice = 1; choice < otherFreePs.length; choice++) {
        if (Math.max(clockPs, otherFreePs[choice]) < bestPs) {
          best = choice;
          bestPs = Math.max(clockPs, otherFreePs[choice]);
        }
      }
    }
    long freePs = Math.min(Picos.NEVER, bestPs + wirePs);
    if (best == 0) {
      firstFreePs = freePs;
    } else {
      requireNonNull(otherFreePs)[best] = freePs;
    }
    return best;
  }

  public void tellNode(NodeMessage message) {
    context.tellNode(clockPs, message);
  }

  public void tellGate(GateMessage message) {
    context.tellGate(clockPs, message);
  }

  /** Warns the user, unless this rank has given that kind of warning before. */
  @SuppressWarnings("EnumOrdinal") // A set would be one more object in each of a million ranks.
  public void notice(Notice.Kind kind, Supplier<String> text) {
    int bit = 1 << kind.ordinal();
    if ((noticesGiven & bit) == 0) {
      noticesGiven |= bit;
      context.notice(kind, text);
    }
  }

  /**
   * Counts the time from now on as this use, and not as MPI's. The caller must pass the result to
   * {@link #endUse}.
   */
  public boolean beginUse(TimeUse use) {
    return context.beginUse(use, clockPs);
  }

  public void endUse(boolean begun) {
    if (begun) {
      context.endUse(clockPs);
    }
  }

  /** Null unless the launch is recorded. */
  public @Nullable RankLog log() {
    return context.log();
  }

  /** The stamp of what the rank sends now, or null unless the launch is recorded. */
  public @Nullable Stamp stamp() {
    RankLog log = context.log();
    return log == null ? null : log.stamp(clockPs);
  }

  /** Tells a recorded launch that the program makes a call, of MPI or on a file. */
  public void noteCall(String name, boolean onFile) {
    RankLog log = context.log();
    if (log != null) {
      log.enter(config.sites().recorded(rank, name, onFile), onFile, clockPs);
    }
  }

  /** Tells a recorded launch that a receive has taken a message. */
  public void noteMatch(PeerMessage.Matchable message) {
    RankLog log = context.log();
    if (log != null) {
      log.matched(message, clockPs);
    }
  }

  public Faults faults() {
    return new Faults(this, context);
  }

  public RankTotals totals() {
    return context.totals();
  }

  public void note(EagerWait wait) {
    context.note(wait);
  }

  /** Fails the job. {@code cause} completes a sentence that starts with the rank's name. */
  public void fail(String cause) {
    context.exit(clockPs, 1, cause, false);
  }
}
