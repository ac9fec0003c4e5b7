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

/** One JVM's connections to the others of a run. When one fails, all are closed, on every JVM. */
public final class RunConnections {
  private final Messenger messenger;
  private final long run;
  private final Map<String, Connection> connections = new LinkedHashMap<>();
  private final Set<String> closed = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> fault = new AtomicReference<>();

  public RunConnections(Messenger messenger, long run, String submitter, List<String> workers) {
    this.messenger = messenger;
    this.run = run;
    String self = messenger.address();
    Stream.concat(Stream.of(submitter), workers.stream())
        .filter(other -> !other.equals(self))
        .forEach(
            other ->
                connections.put(
                    other,
                    new Connection(
                        new FrameChannel(
                            self,
                            other,
                            run,
                            submitter.equals(self) || submitter.equals(other),
                            message -> messenger.send(other, message)))));
  }

  public Connection to(String other) {
    return requireNonNull(connections.get(other));
  }

  public void onMessage(HostMessage.OfRun message) {
    Connection connection = connections.get(message.from());
    if (message.run() != run || connection == null) {
      return;
    }
    switch (message) {
      case HostMessage.Frame frame -> connection.frames().onFrame(frame).ifPresent(this::close);
      case HostMessage.Heartbeat heartbeat ->
          connection.frames().onHeartbeat(heartbeat).ifPresent(this::close);
      case HostMessage.Close close -> {
        closed.add(close.from());
        close(close.fault());
      }
    }
  }

  public void tick() {
    if (fault.get() == null) {
      // If several fall silent at once, any of them may be the cause, so all are named.
      connections.values().stream()
          .flatMap(connection -> connection.frames().tick().stream())
          .reduce((one, other) -> one + "; " + other)
          .ifPresent(this::close);
    }
  }

  /**
   * Ends the run on every JVM. The reason is empty for an orderly end. Only the first call counts.
   */
  public void close(String reason) {
    if (fault.compareAndSet(null, reason)) {
      connections.forEach(
          (other, connection) -> {
            connection.frames().close(reason);
            messenger.send(other, new HostMessage.Close(messenger.address(), run, reason));
          });
    }
  }

  /** Why the run ended, if it has. */
  public Optional<String> closeReason() {
    return Optional.ofNullable(fault.get());
  }

  /** Waits up to a second for the others to close too, which shows that they know of the end. */
  public void awaitOthersClosed() {
    for (int waited = 0; waited < 200 && closed.size() < connections.size(); waited++) {
      LockSupport.parkNanos(5_000_000);
    }
  }
}
