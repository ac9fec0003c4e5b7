package org.fujizuka.mpi.internal.process;

import it.unimi.dsi.fastutil.longs.LongArrayFIFOQueue;
import java.util.Locale;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.protocol.PeerMessage;
import org.jspecify.annotations.Nullable;

/**
 * The queue (MRQ) in which the TNI notes each message that has arrived, until the library gets to
 * it. Nothing holds the senders back when it is full, so that ends the job.
 */
final class CompletionQueue {
  private final Endpoint endpoint;

  /** The messages that wait for the program's next call of MPI. */
  private int deferred;

  /** When the library gets to the messages that it has handled ahead of virtual time. */
  private @Nullable LongArrayFIFOQueue duePs;

  private boolean overflowed;

  CompletionQueue(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  void defer(PeerMessage message) {
    if (hasEntry(message)) {
      deferred++;
      check();
    }
  }

  void takeDeferred(PeerMessage message) {
    deferred -= hasEntry(message) ? 1 : 0;
  }

  /** The library handles a message only at the rank's clock, which is far ahead. */
  void handleLate(PeerMessage message) {
    if (hasEntry(message)) {
      duePs = duePs == null ? new LongArrayFIFOQueue() : duePs;
      duePs.enqueue(endpoint.clockPs());
      check();
    }
  }

  /** A message through shared memory passes no TNI, and a one-sided access leaves no notice. */
  private boolean hasEntry(PeerMessage message) {
    return message instanceof PeerMessage.Matchable each
        ? !endpoint.sharesNodeWith(each.source())
        : message instanceof PeerMessage.Connect || message instanceof PeerMessage.Accept;
  }

  private void check() {
    while (duePs != null && !duePs.isEmpty() && duePs.firstLong() <= endpoint.nowPs()) {
      duePs.dequeueLong();
    }
    int entries = endpoint.config().tuning().queueEntries();
    if (!overflowed && deferred + (duePs == null ? 0 : duePs.size()) > entries) {
      overflowed = true;
      Mca.Parameter size = Mca.Parameter.COMMON_TOFU_NUM_MRQ_ENTRIES;
      endpoint.fail(
          String.format(
              Locale.ROOT,
              "had an MRQ overflow: over %d messages arrived %s. %s fewer messages to it at once",
              entries,
              deferred > entries / 2
                  ? "while it was outside MPI"
                  : "faster than it could take them",
              entries < size.most()
                  ? "Give mpiexec --mca " + size.key() + " " + 4 * entries + " or more, or send"
                  : "No queue is larger, so send"));
    }
  }
}
