package org.fujizuka.actors.statistics;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.Span;
import org.fujizuka.protocol.recording.Stamp;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.protocol.recording.Track;
import org.fujizuka.protocol.recording.WaitCause;
import org.jspecify.annotations.Nullable;

/**
 * Records what one rank does, in a launch that is recorded. Times are those of the rank's own
 * clock.
 */
public final class RankLog {
  /** The {@code ofCall} of an activity that is not a step of a longer call. */
  public static final long SINGLE = 0;

  private static final String LEFT_OUT = "passes that were left out";

  private final Recorder recorder;
  private final int rank;

  /** Its number among the partition's ranks. */
  private final int index;

  private final long startPs;
  private final @Nullable Track track;
  private final @Nullable RankEvents events;
  private final PathSoFar path;
  private final RankMessages messages;
  private List<Recorded.AtPlace> places = List.of();
  private TimeUse use = TimeUse.MPI;
  private long exitPs = Span.UNFINISHED;
  private long computationPs;
  private long waitingPs;
  private long ioPs;
  private long idlePs;

  /** The call that the program is in, or has made last. */
  private CallSums site;

  private boolean leavesOut;
  private long leftOutPs;
  private boolean isKilledInWait;

  // The activity under way.
  private @Nullable Activity activity;
  private String name = "";
  private String file = "";
  private long fromPs;
  private int peer;
  private long bytes;
  private long call;
  private long lastCall;
  private boolean polls;

  /** Whether the present wait has taken over the path of a message. */
  private boolean wasHeld;

  /** The time of failed polls, whose cause shows only when their message comes. */
  private long polledPs;

  /** {@code traced} is the number of the launch's traced ranks, or 0 if this is none of them. */
  RankLog(Recorder recorder, int rank, int index, long startPs, int traced) {
    this.recorder = recorder;
    this.rank = rank;
    this.index = index;
    this.startPs = startPs;
    track = traced == 0 ? null : new Track(Recording.MOST_SPANS / traced);
    events = traced == 0 ? null : new RankEvents(rank, Recording.MOST_EVENTS / traced);
    path = new PathSoFar(rank, startPs);
    messages = new RankMessages(path);
    site = recorder.sumsOf(CallSite.unknown("the program's start"));
    site.enter(rank, 0);
  }

  /** The program makes a call, of MPI or on a file. */
  public void enter(CallSite next, boolean onFile, long atPs) {
    if (activity == null) {
      path.inLibrary(site.site, atPs, false);
      site = recorder.sumsOf(next);
      site.enter(rank, path.endComputation(next));
      note(onFile ? TraceEvent.Kind.FILE_CALL : TraceEvent.Kind.CALL, atPs);
    }
  }

  /** Says what the time that the rank passes by itself counts as from now on. */
  public void countAs(TimeUse next) {
    use = next;
  }

  /** Consecutive steps with one {@code ofCall} become one span. */
  public void begin(Activity next, String title, long atPs, long ofCall) {
    if (next == Activity.WAITING) {
      site.enter(rank, path.endComputation(site.site));
    }
    path.inLibrary(site.site, atPs, false);
    activity =
        next != Activity.COMPUTATION
            ? next
            : switch (use) {
              case COMPUTE -> Activity.COMPUTATION;
              case IO -> Activity.IO;
              case IDLE -> Activity.IDLE;
              case MPI -> leavesOut ? Activity.WAITING : Activity.COMPUTATION;
            };
    name = activity == next ? title : activity == Activity.WAITING ? LEFT_OUT : "sleep";
    file = "";
    fromPs = atPs;
    call = ofCall;
    peer = -1;
    bytes = 0;
    polls = false;
    wasHeld = false;
    if (next == Activity.COMPUTATION) {
      note(
          activity == Activity.COMPUTATION ? TraceEvent.Kind.COMPUTATION : TraceEvent.Kind.IDLE,
          atPs);
    }
  }

  /** Begins the time of a poll that has failed. */
  public void beginPoll(String title, long atPs) {
    begin(Activity.WAITING, title, atPs, title.hashCode());
    polls = true;
  }

  /** Notes the peer and the size of the one message that the current activity waits for. */
  public void concerns(int otherRank, long size) {
    peer = otherRank;
    bytes = size;
  }

  /** Counts the present file call for a path, whose {@code picos} are still 0. */
  public void useFile(FileUse used, long atPs) {
    if (activity == Activity.IO) {
      file = recorder.addFileCall(used, fromPs, atPs);
      bytes = used.readBytes() + used.writtenBytes();
    }
  }

  public void end(long atPs) {
    end(atPs, WaitCause.LATE_SENDER);
  }

  /** {@code ifLate} is the cause of the part of a wait in which another rank was still at work. */
  public void end(long atPs, WaitCause ifLate) {
    Activity ended = activity;
    activity = null;
    if (ended == Activity.WAITING) {
      endWait(atPs, ifLate);
    } else if (ended != null) {
      work(ended, atPs);
    }
    if (ended != null && atPs > fromPs) {
      count(ended, fromPs, atPs);
      if (track != null) {
        track.add(
            Span.of(rank, ended, name, fromPs, atPs, peer, bytes),
            call != SINGLE && call == lastCall);
      }
      lastCall = call;
    }
  }

  private void work(Activity kind, long toPs) {
    if (kind == Activity.IO) {
      path.work(Leg.Kind.IO, site.site, file, toPs);
    } else if (leavesOut) {
      path.skipTo(toPs);
    } else if (kind == Activity.IDLE) {
      path.work(Leg.Kind.IDLE, CallSite.unknown("sleep"), "", toPs);
    } else {
      path.work(Leg.Kind.COMPUTATION, site.site, "", toPs);
    }
  }

  private void count(Activity kind, long beganPs, long toPs) {
    switch (kind) {
      case COMPUTATION -> computationPs += toPs - beganPs;
      case WAITING -> waitingPs += toPs - beganPs;
      case IO -> ioPs += toPs - beganPs;
      case IDLE -> idlePs += toPs - beganPs;
    }
    leftOutPs += leavesOut ? toPs - beganPs : 0;
    recorder.addRankTime(index, kind, beganPs, toPs);
  }

  /** The wait's end is communication for as long as its critical path is, and in those shares. */
  private void endWait(long atPs, WaitCause ifLate) {
    if (leavesOut) {
      path.skipTo(atPs);
      return;
    } else if (isKilledInWait) {
      polledPs += Math.max(0, atPs - fromPs);
      return;
    }
    path.meetDependences();
    path.inLibrary(site.site, atPs, polls);
    polledPs += Math.max(0, atPs - fromPs);
    if (polls && !wasHeld) {
      return;
    }
    Stamp.SinceWork since = path.since();
    long sincePs = Math.max(1, atPs - since.fromPs());
    long movingPs = Math.min(polledPs, sincePs);
    double part = wasHeld ? movingPs / (double) sincePs : 0;
    long protocolPs = (long) (part * (double) since.protocolPs());
    long contentionPs = (long) (part * (double) since.contentionPs());
    boolean stalled = wasHeld && since.stallPs() >= 0 && ifLate != WaitCause.IMBALANCE;
    if (stalled) {
      path.blameStall(polledPs - movingPs);
    }
    site.addWait(stalled ? WaitCause.PROTOCOL : ifLate, path.weighted(polledPs - movingPs));
    site.addWait(WaitCause.PROTOCOL, path.weighted(protocolPs));
    site.addWait(WaitCause.CONTENTION, path.weighted(contentionPs));
    site.addWait(
        WaitCause.TRANSFER, path.weighted(Math.max(0, movingPs - protocolPs - contentionPs)));
    polledPs = 0;
  }

  /** Adds computation that has just ended, and is too brief for a span of its own. */
  public void computedBriefly(long picos, long atPs) {
    path.inLibrary(site.site, atPs - picos, false);
    work(Activity.COMPUTATION, atPs);
    count(Activity.COMPUTATION, atPs - picos, atPs);
    note(TraceEvent.Kind.COMPUTATION, atPs - picos);
  }

  /** A rendezvous has been held up for so long by the work that has just ended. */
  public void stalled(long picos) {
    path.noteStall(picos);
  }

  /** Makes each pass from now on stand for so many times as many. */
  public void weigh(double factor) {
    path.weight *= factor;
  }

  /** Says whether the time that passes now is that of passes which others stand for. */
  public void leaveOut(boolean begins) {
    leavesOut = begins;
  }

  public void computedIn(Profile profile) {
    places = recorder.longestPlaces(profile);
  }

  public void sent(int to, long size) {
    recorder.addMessage(rank, to, size);
  }

  /** The stamp of what the rank sends at this time. */
  public Stamp stamp(long atPs) {
    Stamp answer = messages.ofAnswer();
    if (answer != null) {
      return answer;
    } else if (activity == null || activity == Activity.WAITING) {
      if (activity != null) {
        path.meetDependences();
      }
      path.inLibrary(site.site, atPs, false);
    }
    return path.stamp(site.site);
  }

  /** Has the rank handle a message. */
  public void arrive(RankMessage.Stamped message, long nowPs, Consumer<PeerMessage> handler) {
    wasHeld |= messages.arrive(message, nowPs, activity == Activity.WAITING && !leavesOut);
    handler.accept(message.body());
    messages.endHandling();
  }

  /** A receive has taken a message. */
  public void matched(PeerMessage.Matchable message, long atPs) {
    messages.match(message);
    trace(
        TraceEvent.Kind.RECEIVE,
        atPs,
        message.context(),
        message.source(),
        message.tag(),
        message.bytes());
  }

  /** Notes a message of the program, or a collective, whose context is the library's. */
  public void trace(
      TraceEvent.Kind kind, long atPs, Context context, int other, int tag, long size) {
    CollectiveCall collective = context.call();
    if (events == null) {
      return;
    } else if (kind == TraceEvent.Kind.COLLECTIVE && collective != null) {
      events.add(kind, atPs, site.site, collective.communicator(), other, tag, size);
    } else if (context.use() != Context.Use.LIBRARY) {
      events.add(kind, atPs, site.site, context.id(), other, tag, size);
    }
  }

  private void note(TraceEvent.Kind kind, long atPs) {
    if (events != null) {
      events.begin(kind, atPs, site.site);
    }
  }

  public void exit(long atPs) {
    if (exitPs == Span.UNFINISHED) {
      // A rank that is killed in a wait has no message whose path it could take over.
      isKilledInWait = activity == Activity.WAITING;
      end(atPs);
      site.addWait(WaitCause.LATE_SENDER, polledPs);
      path.meetDependences();
      endPath("the program's end", isKilledInWait ? path.endPs() : atPs);
      note(TraceEvent.Kind.END, atPs);
      exitPs = atPs;
    }
  }

  private void endPath(String title, long atPs) {
    path.inLibrary(site.site, atPs, false);
    CallSite end = CallSite.unknown(title);
    recorder.sumsOf(end).enter(rank, path.endComputation(end));
  }

  /** The stamp of its end, or of where it is when the launch ends first. */
  Stamp last(long nowPs) {
    if (exitPs == Span.UNFINISHED) {
      if (activity != null && activity != Activity.WAITING) {
        work(activity, nowPs);
      }
      endPath("the launch's end", path.endPs());
    }
    return path.stamp(site.site);
  }

  Recorded.RankTimes times() {
    return new Recorded.RankTimes(
        rank, startPs, exitPs, computationPs, waitingPs, ioPs, idlePs, leftOutPs, places);
  }

  Stream<Span> spans() {
    return track == null ? Stream.empty() : track.spans().stream();
  }

  Stream<TraceEvent> events() {
    return events == null ? Stream.empty() : events.all().stream();
  }

  Stream<Span> unfinished() {
    return Stream.ofNullable(activity)
        .map(open -> Span.of(rank, open, name, fromPs, Span.UNFINISHED, peer, bytes));
  }
}
