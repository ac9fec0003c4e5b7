package org.fujizuka.mpi.internal.process;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a rank's library handles a message: inside an MPI call, or at once if an assistant
 * core or a thread does the work. It also resumes the tasks that wait for messages.
 */
public final class ProgressEngine {
  /** A shorter stall is not worth a warning. */
  private static final long LEAST_STALL_PS = 20_000_000;

  /** When the assistant core works, in the order of {@code opal_progress_thread_mode}. */
  private enum Mode {
    NONE,
    SECTIONS_WITHOUT_CALLS,
    SECTIONS,
    WHILE_REQUESTS_ARE_ACTIVE
  }

  private final Endpoint endpoint;
  private final Transport transport;

  /** Messages that arrived while the program was outside MPI. */
  private @Nullable Deque<PeerMessage> inbox;

  private @Nullable CompletionQueue completions;
  private @Nullable Deque<Runnable> ready;
  private Mode mode = Mode.NONE;
  private boolean inSection;
  private int activeRequests;
  private int waitingAccesses;

  // The first transfer that the current computation has stalled, and when it stalled.
  private @Nullable Operation stalled;
  private long stalledPs;

  ProgressEngine(Endpoint endpoint, Transport transport) {
    this.endpoint = endpoint;
    this.transport = transport;
  }

  int prefetch() {
    return activeRequests;
  }

  public void setMode(int number) {
    mode = Mode.values()[number];
  }

  /** {@code FJMPI_Progress_start} and {@code _stop}, which have an effect in only two modes. */
  public void setInSection(boolean on) {
    inSection = on && (mode == Mode.SECTIONS || mode == Mode.SECTIONS_WITHOUT_CALLS);
  }

  public void countRequests(int change) {
    activeRequests += change;
  }

  private boolean isAssisted() {
    return inSection || (mode == Mode.WHILE_REQUESTS_ARE_ACTIVE && activeRequests > 0);
  }

  /** The program has entered MPI to communicate, to wait or to test. */
  void noteCall() {
    if (inSection && mode == Mode.SECTIONS_WITHOUT_CALLS) {
      endpoint.notice(
          Notice.Kind.UNDEFINED_CALL,
          () ->
              "it called MPI between FJMPI_Progress_start and _stop, which is undefined under"
                  + " opal_progress_thread_mode=1. Move the call out, or set that to 2.");
    }
  }

  /** Runs a task once the current message has been handled. */
  public void later(Runnable task) {
    if (ready == null) {
      ready = new ArrayDeque<>(2);
    }
    ready.add(task);
  }

  private CompletionQueue completions() {
    if (completions == null) {
      completions = new CompletionQueue(endpoint);
    }
    return completions;
  }

  void handle(PeerMessage message) {
    // Too few messages to fill a queue are handled within a shorter lead.
    if (endpoint.clockPs() - endpoint.nowPs() > Waits.MAX_LEAD_PS) {
      completions().handleLate(message);
    }
    transport.handle(message);
    while (ready != null && !ready.isEmpty()) {
      ready.remove().run();
    }
  }

  /** Handles the messages that have arrived, and returns whether there were any. */
  boolean drain() {
    boolean any = inbox != null && !inbox.isEmpty();
    while (inbox != null && !inbox.isEmpty()) {
      handleDeferred(inbox.remove());
    }
    waitingAccesses = 0;
    return any;
  }

  /** Handles the one-sided accesses that have arrived, and leaves the other messages. */
  void serveAccesses() {
    if (inbox == null || waitingAccesses == 0) {
      return;
    }
    List<PeerMessage> accesses =
        inbox.stream().filter(PeerMessage.Access.class::isInstance).toList();
    inbox.removeIf(PeerMessage.Access.class::isInstance);
    waitingAccesses = 0;
    endpoint.catchUp();
    accesses.forEach(this::handleDeferred);
  }

  private void handleDeferred(PeerMessage message) {
    completions().takeDeferred(message);
    handle(message);
  }

  /** Takes a message that arrives while the program is outside MPI. */
  void defer(PeerMessage message, boolean computing, long nowPs) {
    Operation moved =
        computing
                && !(message instanceof PeerMessage.Eager eager
                    && eager.context().use() != Context.Use.EXTENDED)
            ? transport.operationAdvancedBy(message)
            : null;
    if (isAssisted()
        || (moved != null && moved.context().use() == Context.Use.EXTENDED)
        || (message instanceof PeerMessage.Access
            && endpoint.config().costs().oneSidedProgress() == MpiCosts.OneSidedProgress.THREAD)) {
      endpoint.runOnAssistantCore(
          () -> {
            // An envelope must not overtake those that wait in the inbox.
            if (message instanceof PeerMessage.Envelope) {
              drain();
            }
            handle(message);
          });
      return;
    }
    if (inbox == null) {
      inbox = new ArrayDeque<>(4);
    }
    inbox.add(message);
    completions().defer(message);
    waitingAccesses += message instanceof PeerMessage.Access ? 1 : 0;
    if (moved != null && stalled == null && transport.holdsUpData(message, moved)) {
      stalled = moved;
      stalledPs = nowPs;
    }
  }

  /**
   * Warns of a stall, now that the program is in MPI again. Before a call that does not wait, only
   * a stall longer than the transfer itself counts.
   */
  void reportStall(String call, boolean waits) {
    Operation held = stalled;
    if (held == null) {
      return;
    }
    stalled = null;
    long picos = endpoint.clockPs() - stalledPs;
    RankLog log = endpoint.log();
    if (log != null) {
      log.stalled(picos);
    }
    if (picos
        >= Math.max(
            LEAST_STALL_PS,
            waits ? 0 : endpoint.config().network().wirePs(held.buffer().bytes()))) {
      endpoint.notice(
          Notice.Kind.STALLED_RENDEZVOUS,
          () ->
              String.format(
                  Locale.ROOT,
                  "a rendezvous of %d bytes stalled for %.0f us while the rank computed, and moved"
                      + " only in %s. Call MPI_Test during the computation, or put it between"
                      + " FJMPI_Progress_start and _stop under opal_progress_thread_mode=2.",
                  held.buffer().bytes(),
                  picos / 1e6,
                  call));
    }
  }
}
