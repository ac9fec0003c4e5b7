package org.fujizuka.actors.statistics;

import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.CriticalPath;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * The critical path up to one rank's present, and the two clocks that say what the rank would have
 * needed with an ideal network and with free I/O. A rank that waits takes over the path of the
 * message that it gets.
 */
final class PathSoFar {
  private final int rank;
  private CriticalPath path = CriticalPath.EMPTY;

  /** The instant up to which the path goes. */
  private long endPs;

  private Stamp.SinceWork since;
  private long idealPs;
  private long withoutIoPs;

  // What the messages that it has taken allow those two clocks, once it waits for them.
  private long idealDuePs;
  private long withoutIoDuePs;

  /** Computation that has no leg yet, since the call that follows it is not known. */
  private long computedPs;

  /** Null if it has done other work since. */
  private @Nullable Leg lastComputation;

  /** For how many passes of a loop the present one stands. */
  double weight = 1;

  PathSoFar(int rank, long startPs) {
    this.rank = rank;
    endPs = startPs;
    since = Stamp.SinceWork.at(startPs);
  }

  long endPs() {
    return endPs;
  }

  Stamp.SinceWork since() {
    return since;
  }

  long weighted(long picos) {
    return weight == 1 ? picos : Math.round(weight * (double) picos);
  }

  /** Goes on to an instant with no leg, for time that other passes stand for. */
  void skipTo(long toPs) {
    endPs = Math.max(endPs, toPs);
    since = Stamp.SinceWork.at(endPs);
  }

  /** Goes on to an instant by the rank's own work. File calls are never left out or weighted. */
  void work(Leg.Kind kind, CallSite site, String file, long toPs) {
    if (toPs > endPs) {
      long picos = kind == Leg.Kind.IO ? toPs - endPs : weighted(toPs - endPs);
      idealPs += picos;
      withoutIoPs += kind == Leg.Kind.IO ? 0 : picos;
      if (kind == Leg.Kind.COMPUTATION) {
        computedPs += picos;
      } else {
        lastComputation = null;
        path = path.then(new Leg(kind, site, file, rank, Leg.NO_PEER, picos, 1));
      }
      skipTo(toPs);
    }
  }

  /** Gives the computation since the last call to this one, and returns its time. */
  long endComputation(CallSite next) {
    long picos = computedPs;
    if (picos > 0) {
      lastComputation = new Leg(Leg.Kind.COMPUTATION, next, "", rank, Leg.NO_PEER, picos, 1);
      path = path.then(lastComputation);
      computedPs = 0;
    }
    return picos;
  }

  /** Goes on to an instant in the library. A poll lasts only because something else does. */
  void inLibrary(CallSite site, long toPs, boolean polls) {
    if (toPs > endPs) {
      long picos = weighted(toPs - endPs);
      path = path.then(new Leg(Leg.Kind.LIBRARY, site, "", rank, Leg.NO_PEER, picos, 1));
      withoutIoPs += polls ? 0 : picos;
      endPs = toPs;
    }
  }

  /** A rendezvous could have moved for so long during the work that has just ended. */
  void noteStall(long picos) {
    since =
        new Stamp.SinceWork(
            since.fromPs(), since.protocolPs(), since.contentionPs(), picos, lastComputation);
  }

  /**
   * The rank goes on after it has waited so long for a computation that stalled its rendezvous.
   * That much of the computation is on this path only because of the stall.
   */
  void blameStall(long waitedPs) {
    Leg work = since.stalling();
    long picos =
        work == null ? 0 : Math.min(work.picos(), weighted(Math.min(waitedPs, since.stallPs())));
    if (work != null && picos > 0) {
      path =
          path.then(new Leg(work.kind(), work.site(), "", work.rank(), work.peer(), -picos, 0))
              .then(new Leg(Leg.Kind.STALL, work.site(), "", work.rank(), rank, picos, 1));
    }
  }

  Stamp stamp(CallSite site) {
    return new Stamp(path, site, rank, endPs, since, idealPs, withoutIoPs);
  }

  /** A message's stamp, carried on to its arrival at this rank. */
  Stamp onArrival(RankMessage.Stamped message, long nowPs) {
    Stamp sent = message.stamp();
    Stamp.SinceWork before = sent.since();
    long flightPs = Math.max(0, nowPs - sent.sentPs());
    long stalledPs = Math.clamp(before.stallPs(), 0, flightPs);
    long alonePs = Math.min(flightPs - stalledPs, message.alonePs());
    long contentionPs = flightPs - stalledPs - alonePs;
    boolean handshake = Protocol.of(message.body()).isHandshake();
    CriticalPath longer = extended(sent.path(), sent, Leg.Kind.STALL, stalledPs);
    longer = extended(longer, sent, handshake ? Leg.Kind.PROTOCOL : Leg.Kind.TRANSFER, alonePs);
    return new Stamp(
        extended(longer, sent, Leg.Kind.CONTENTION, contentionPs),
        sent.site(),
        rank,
        sent.sentPs() + flightPs,
        new Stamp.SinceWork(
            before.fromPs(),
            before.protocolPs() + stalledPs + (handshake ? alonePs : 0),
            before.contentionPs() + contentionPs,
            before.stallPs() - stalledPs,
            before.stalling()),
        sent.idealPs(),
        sent.withoutIoPs() + weighted(flightPs));
  }

  private CriticalPath extended(CriticalPath before, Stamp sent, Leg.Kind kind, long picos) {
    return picos == 0
        ? before
        : before.then(new Leg(kind, sent.site(), "", sent.rank(), rank, weighted(picos), 1));
  }

  /** Takes over the path of a message that has come after all that the rank has done. */
  boolean takeOver(Stamp arrived) {
    if (arrived.sentPs() <= endPs) {
      return false;
    }
    path = arrived.path();
    endPs = arrived.sentPs();
    since = arrived.since();
    return true;
  }

  /** An ideal network needs no handshake, so only a message with data holds that clock back. */
  void dependOn(Stamp arrived, boolean hasData) {
    idealDuePs = hasData ? Math.max(idealDuePs, arrived.idealPs()) : idealDuePs;
    withoutIoDuePs = Math.max(withoutIoDuePs, arrived.withoutIoPs());
  }

  /** The rank has waited for the messages that it depends on. */
  void meetDependences() {
    idealPs = Math.max(idealPs, idealDuePs);
    withoutIoPs = Math.max(withoutIoPs, withoutIoDuePs);
  }
}
