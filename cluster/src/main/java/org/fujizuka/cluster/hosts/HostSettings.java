package org.fujizuka.cluster.hosts;

import java.net.InetAddress;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.metrics.MetricsServer;
import org.fujizuka.cluster.submitter.Submitter;
import org.fujizuka.cluster.submitter.WorkerRequest;
import org.fujizuka.runtime.engine.Monitor;
import org.fujizuka.runtime.engine.ThisJvm;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Parallelism;

/** Where the launches of a run go. The choice never changes a result. */
public sealed interface HostSettings {
  /**
   * Starts the hosts and returns without waiting for them, so that the caller can arrange to close
   * them first. The caller must then call {@link Hosts#awaitReady}.
   *
   * @param warnings is told of retries, and of what workers warn of
   */
  Hosts start(Consumer<String> warnings);

  /** Starts the hosts and waits until they are ready. */
  default Hosts open(Consumer<String> warnings) {
    Hosts hosts = start(warnings);
    hosts.awaitReady(_ -> {});
    return hosts;
  }

  /** On threads of this JVM. No port is opened but that of the metrics, on loopback. */
  record InThisJvm(Parallelism parallelism, OptionalInt metricsPort) implements HostSettings {
    @Override
    public Hosts start(Consumer<String> warnings) {
      if (metricsPort.isEmpty()) {
        return new ThisJvm(parallelism, Monitor.NONE);
      }
      MetricsServer metrics =
          MetricsServer.serve(InetAddress.getLoopbackAddress(), metricsPort.getAsInt());
      return new ThisJvm(parallelism, metrics, metrics::close);
    }
  }

  /** On worker JVMs that are started on loopback, and end when the hosts are closed. */
  record OnLocalWorkers(Parallelism parallelism, WorkerRequest request) implements HostSettings {
    public static final int MAX_WORKERS = 64;

    public OnLocalWorkers {
      if (request.workers() > MAX_WORKERS) {
        throw new IllegalArgumentException(
            "at most " + MAX_WORKERS + " local workers can be started, not " + request.workers());
      } else if (request.listening().host() != null || request.listening().insecure()) {
        throw new IllegalArgumentException(
            "local workers always use TLS on loopback, so they take no host and cannot be"
                + " insecure");
      }
    }

    @Override
    public Hosts start(Consumer<String> warnings) {
      return new LocalCluster(request, parallelism, warnings);
    }
  }

  /** On the workers of a running cluster, of which {@code contacts} are any members. */
  record OnCluster(Parallelism parallelism, List<HostPort> contacts, WorkerRequest request)
      implements HostSettings {
    @Override
    public Hosts start(Consumer<String> warnings) {
      return new Submitter(contacts, request, parallelism, warnings);
    }
  }
}
