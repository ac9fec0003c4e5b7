package org.fujizuka.actors.statistics;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.RankMessage;
import org.fujizuka.protocol.recording.Stamp;
import org.jspecify.annotations.Nullable;

/** Stamps one rank's messages, and follows the stamps of those that it gets. */
final class RankMessages {
  private final PathSoFar path;

  /** The arrivals that no receive has taken yet. Null while there is none. */
  private @Nullable Map<Key, Stamp> unmatched;

  /** The message that is being handled, unless the rank has taken over its path. */
  private @Nullable Stamp answering;

  /** A put has no sequence number, but its tag is the only one from its sender in its call. */
  private record Key(int source, long context, int number, boolean isPut) {
    static Key of(PeerMessage.Matchable message) {
      return message instanceof PeerMessage.Envelope envelope
          ? new Key(message.source(), message.context().id(), envelope.sequence(), false)
          : new Key(message.source(), message.context().id(), message.tag(), true);
    }
  }

  RankMessages(PathSoFar path) {
    this.path = path;
  }

  /** Returns whether a rank that {@code waits} has taken over the message's path. */
  boolean arrive(RankMessage.Stamped message, long nowPs, boolean waits) {
    Stamp arrived = path.onArrival(message, nowPs);
    if (message.body() instanceof PeerMessage.Matchable matchable) {
      unmatched = unmatched == null ? new HashMap<>(2) : unmatched;
      unmatched.put(Key.of(matchable), arrived);
    } else if (waits) {
      path.dependOn(arrived, !Protocol.of(message.body()).isHandshake());
    }
    answering = waits ? null : arrived;
    return waits && path.takeOver(arrived);
  }

  void endHandling() {
    answering = null;
  }

  /** The stamp of an answer that a TNI or an assistant core gives while the program goes on. */
  @Nullable Stamp ofAnswer() {
    return answering;
  }

  void match(PeerMessage.Matchable message) {
    Stamp arrived = unmatched == null ? null : unmatched.remove(Key.of(message));
    if (arrived != null) {
      path.dependOn(arrived, true);
      unmatched = requireNonNull(unmatched).isEmpty() ? null : unmatched;
    }
  }
}
