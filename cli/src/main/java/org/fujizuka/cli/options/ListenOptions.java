package org.fujizuka.cli.options;

import java.net.InetAddress;
import java.nio.file.Path;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.ListenSettings;
import org.fujizuka.cluster.metrics.MetricsServer;
import org.fujizuka.runtime.engine.Monitor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a JVM listens: the options that {@code worker} and {@code run} share. */
public final class ListenOptions {
  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address by which the other hosts reach this one.")
  @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port to listen on. Default: 17355 for a worker, any free one for a run.")
  @Nullable Integer port;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      description = "Use mutual TLS, with what 'fujizuka certificates DIR' made.")
  @Nullable Path tls;

  @Option(
      names = "--insecure",
      description = "Use no TLS, so that whoever can connect can run code on the workers.")
  boolean insecure;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description = "Serve Prometheus metrics at /metrics.")
  @Nullable Integer metricsPort;

  @Option(
      names = "--verbose",
      description =
          "Show Pekko's log, which says why a connection or a cluster does not come about.")
  void setVerbose(boolean verbose) {
    if (verbose) {
      System.setProperty("pekko.loglevel", "INFO");
      System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
    }
  }

  public ListenSettings listener(int standardPort) {
    if (metricsPort != null && (metricsPort < 1 || metricsPort > HostPort.MAX_PORT)) {
      throw new IllegalArgumentException(
          "the metrics port must be from 1 to " + HostPort.MAX_PORT + ", not " + metricsPort);
    }
    return new ListenSettings(host, port == null ? standardPort : port, tls, insecure);
  }

  public Monitor monitor(InetAddress address) {
    return metricsPort == null ? Monitor.NONE : MetricsServer.serve(address, metricsPort);
  }
}
