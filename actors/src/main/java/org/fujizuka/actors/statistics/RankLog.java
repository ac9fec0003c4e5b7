package org.fujizuka.actors.statistics;

import java.util.stream.Stream;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Span;
import org.fujizuka.protocol.recording.Track;
import org.jspecify.annotations.Nullable;

/**
 * Records what one rank does, in a launch that is recorded. Times are those of the rank's own
 * clock.
 */
public final class RankLog {
  /** The {@code ofCall} of an activity that is not a step of a longer call. */
  public static final long SINGLE = 0;

  private final Recorder recorder;
  private final int rank;
  private final long startPs;
  private final @Nullable Track track;
  private long exitPs = Span.UNFINISHED;
  private long computationPs;
  private long waitingPs;
  private long ioPs;

  // The activity under way.
  private @Nullable Activity activity;
  private String name = "";
  private long fromPs;
  private int peer;
  private long bytes;
  private long call;
  private long lastCall;

  RankLog(Recorder recorder, int rank, long startPs, @Nullable Track track) {
    this.recorder = recorder;
    this.rank = rank;
    this.startPs = startPs;
    this.track = track;
  }

  /** Consecutive steps with one {@code ofCall} become one span. */
  public void begin(Activity next, String title, long atPs, long ofCall) {
    activity = next;
    name = title;
    fromPs = atPs;
    call = ofCall;
    peer = -1;
    bytes = 0;
  }

  /** Notes the peer and the size of the one message that the current activity waits for. */
  public void concerns(int otherRank, long size) {
    peer = otherRank;
    bytes = size;
  }

  public void end(long atPs) {
    if (activity != null && atPs > fromPs) {
      switch (activity) {
        case COMPUTATION -> computationPs += atPs - fromPs;
        case IO -> ioPs += atPs - fromPs;
        case WAITING -> {
          waitingPs += atPs - fromPs;
          recorder.addWait(name, atPs - fromPs);
        }
      }
      if (track != null) {
        track.add(
            Span.of(rank, activity, name, fromPs, atPs, peer, bytes),
            call != SINGLE && call == lastCall);
      }
      lastCall = call;
    }
    activity = null;
  }

  /** Adds computation that is too brief for a span of its own. */
  public void computedBriefly(long picos) {
    computationPs += picos;
  }

  public void sent(int to, long size) {
    recorder.addMessage(rank, to, size);
  }

  public void exit(long atPs) {
    if (exitPs == Span.UNFINISHED) {
      end(atPs);
      exitPs = atPs;
    }
  }

  Recorded.RankTimes times() {
    return new Recorded.RankTimes(rank, startPs, exitPs, computationPs, waitingPs, ioPs);
  }

  Stream<Span> spans() {
    return track == null ? Stream.empty() : track.spans().stream();
  }

  Stream<Span> unfinished() {
    return Stream.ofNullable(activity)
        .map(open -> Span.of(rank, open, name, fromPs, Span.UNFINISHED, peer, bytes));
  }
}
