package org.fujizuka.cluster.connection;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.fujizuka.protocol.run.HostMessage;
import org.jspecify.annotations.Nullable;

/** One JVM's lines to the others of a run. When one line fails, all are cut, on every JVM. */
public final class RunConnections {
  private final Messenger switchboard;
  private final long run;
  private final Map<String, Connection> lines = new LinkedHashMap<>();
  private final Set<String> departed = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> fault = new AtomicReference<>();

  public RunConnections(Messenger switchboard, long run, String submitter, List<String> workers) {
    this.switchboard = switchboard;
    this.run = run;
    String self = switchboard.address();
    Stream.concat(Stream.of(submitter), workers.stream())
        .filter(other -> !other.equals(self))
        .forEach(
            other ->
                lines.put(
                    other,
                    new Connection(
                        new FrameChannel(
                            self,
                            other,
                            run,
                            submitter.equals(self) || submitter.equals(other),
                            message -> switchboard.send(other, message)))));
  }

  public Connection to(String other) {
    return requireNonNull(lines.get(other));
  }

  public void onMessage(HostMessage.OfRun message) {
    Connection line = lines.get(message.from());
    if (message.run() != run || line == null) {
      return;
    }
    switch (message) {
      case HostMessage.Frame frame -> line.frames().onFrame(frame).ifPresent(this::close);
      case HostMessage.Heartbeat beat -> line.frames().onHeartbeat(beat).ifPresent(this::close);
      case HostMessage.Close hangup -> {
        departed.add(hangup.from());
        close(hangup.fault());
      }
    }
  }

  public void tick() {
    if (fault.get() == null) {
      // Several may fall silent at once, and the first of them is then no more the cause than the
      // rest.
      lines.values().stream()
          .flatMap(line -> line.frames().tick().stream())
          .reduce((one, other) -> one + "; " + other)
          .ifPresent(this::close);
    }
  }

  /** Ends the run for all, with a fault or with an empty text. Only the first call counts. */
  public void close(String reason) {
    if (fault.compareAndSet(null, reason)) {
      lines.forEach(
          (other, line) -> {
            line.frames().close(reason);
            switchboard.send(other, new HostMessage.Close(switchboard.address(), run, reason));
          });
    }
  }

  /** Why the run ended, if it has. */
  public Optional<String> closeReason() {
    return Optional.ofNullable(fault.get());
  }

  /** Waits a little for the others to hang up too, which shows that they have heard. */
  public void awaitOthersClosed() {
    for (int waited = 0; waited < 200 && departed.size() < lines.size(); waited++) {
      LockSupport.parkNanos(5_000_000);
    }
  }
}
