package org.fujizuka.cluster.connection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.runtime.hosts.Interrupts;
import org.fujizuka.runtime.hosts.WorkerLost;
import org.jspecify.annotations.Nullable;

/**
 * The frames between two JVMs of a run. Pekko silently drops messages when a queue is full or a
 * connection breaks. So only a few frames are in flight, and all are numbered. A gap in the numbers
 * shows a loss at once, and the count in the next heartbeat shows the loss of the last frame.
 */
public final class FrameChannel {
  /** Half of what Pekko's frame holds. */
  public static final int BYTES = 128 << 10;

  static final int IN_FLIGHT = 32;

  /** The other side may be silent for this many ticks, which come once a second. */
  static final int MAX_SILENT_TICKS = 25;

  private final String self;
  private final String other;
  private final long run;
  private final boolean paced;
  private final Consumer<HostMessage> post;
  private final Deque<HostMessage.Frame> inbox = new ArrayDeque<>();
  private long sent;
  private long acknowledged;
  private long received;
  private long reportedTaken;
  private int silentTicks;
  private @Nullable String closeReason;

  /**
   * If {@code paced}, a frame is in flight until it is read, which holds a fast writer back. Two
   * workers both write before they read, so between them it is in flight only until it arrives.
   */
  FrameChannel(String self, String other, long run, boolean paced, Consumer<HostMessage> post) {
    this.self = self;
    this.other = other;
    this.run = run;
    this.paced = paced;
    this.post = post;
  }

  synchronized void put(byte[] bytes, boolean last) {
    awaitUntil(() -> sent - acknowledged < IN_FLIGHT);
    post.accept(new HostMessage.Frame(self, run, sent++, bytes, last));
  }

  synchronized HostMessage.Frame take() {
    awaitUntil(() -> !inbox.isEmpty());
    HostMessage.Frame frame = inbox.remove();
    acknowledge();
    return frame;
  }

  private void awaitUntil(BooleanSupplier condition) {
    try {
      while (closeReason == null && !condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
    if (closeReason != null) {
      throw new WorkerLost(closeReason);
    }
  }

  /** Takes a frame, and returns a fault if an earlier one is missing. */
  synchronized Optional<String> onFrame(HostMessage.Frame frame) {
    silentTicks = 0;
    if (frame.number() != received) {
      return loss();
    }
    received++;
    inbox.add(frame);
    acknowledge();
    notifyAll();
    return Optional.empty();
  }

  /** Takes a heartbeat, and returns a fault if a frame is missing. */
  synchronized Optional<String> onHeartbeat(HostMessage.Heartbeat heartbeat) {
    silentTicks = 0;
    acknowledged = heartbeat.taken();
    notifyAll();
    return heartbeat.sent() == received ? Optional.empty() : loss();
  }

  /** Sends a heartbeat, and returns a fault if the other side has been silent for too long. */
  synchronized Optional<String> tick() {
    sendHeartbeat();
    return ++silentTicks > MAX_SILENT_TICKS
        ? Optional.of(
            other
                + " has been silent for "
                + MAX_SILENT_TICKS
                + " s: it has died or been cut off from "
                + self)
        : Optional.empty();
  }

  private Optional<String> loss() {
    return Optional.of("a message from " + other + " to " + self + " was lost");
  }

  private long taken() {
    return paced ? received - inbox.size() : received;
  }

  private void acknowledge() {
    if (taken() - reportedTaken >= IN_FLIGHT / 2) {
      sendHeartbeat();
    }
  }

  private void sendHeartbeat() {
    reportedTaken = taken();
    post.accept(new HostMessage.Heartbeat(self, run, sent, reportedTaken));
  }

  /** Makes every wait, now and later, throw {@link WorkerLost}. */
  synchronized void close(String reason) {
    closeReason = reason;
    inbox.clear();
    notifyAll();
  }
}
