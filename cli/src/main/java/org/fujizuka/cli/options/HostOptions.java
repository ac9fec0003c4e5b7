package org.fujizuka.cli.options;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Workers;
import org.fujizuka.cluster.hosts.HostSettings;
import org.fujizuka.runtime.output.BadUsage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where its launches run. None of them changes a result. */
public final class HostOptions {
  private static final int MAX_LOCAL_WORKERS = HostSettings.OnLocalWorkers.MAX_WORKERS;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads to emulate with, in each JVM. Default: by the job's size.")
  @Nullable Integer threads;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Partitions to cut the job into. Default: by the threads.")
  @Nullable Integer partitions;

  @Option(
      names = "--local-workers",
      paramLabel = "N",
      description = "Run on N worker JVMs that are started and stopped on loopback.")
  @Nullable Integer localWorkers;

  @Option(
      names = "--cluster",
      paramLabel = "HOST:PORT[,...]",
      description = "Run on the cluster that has a worker there.")
  @Nullable String cluster;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many of the cluster's workers to wait for and use.")
  @Nullable Integer workers;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long to wait for them. Default: 120.")
  @Nullable Integer waitSeconds;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often to start again on the workers that remain after one is lost.")
  @Nullable Integer retries;

  @Mixin ListenOptions listening = new ListenOptions();

  /** Checks the options, and starts nothing. */
  public Scenario applyTo(Scenario scenario) {
    return BadUsage.checked(
        () -> {
          Scenario result = threads == null ? scenario : scenario.threads(threads);
          result = partitions == null ? result : result.partitions(partitions);
          requireFitting();
          // This checks the ports.
          var _ = listening.listener(0);
          if (cluster != null) {
            return result.workers(configured(Workers.at(cluster, requireNonNull(workers))));
          } else if (localWorkers != null) {
            return result.workers(configured(Workers.local(localWorkers)));
          }
          return listening.metricsPort == null ? result : result.metricsPort(listening.metricsPort);
        });
  }

  private Workers configured(Workers plain) {
    Workers result = retries == null ? plain : plain.retries(retries);
    result = waitSeconds == null ? result : result.waitAtMost(Duration.ofSeconds(waitSeconds));
    result = listening.tls == null ? result : result.tls(listening.tls);
    result = listening.insecure ? result.insecure() : result;
    int port = listening.port == null ? 0 : listening.port;
    return listening.host == null ? result.listenOn(port) : result.listenOn(listening.host, port);
  }

  private void requireFitting() {
    boolean alone = cluster == null && localWorkers == null;
    refuseIf(
        cluster != null && localWorkers != null, "Give --cluster or --local-workers, not both");
    refuseIf((cluster == null) != (workers == null), "--cluster and --workers go together");
    refuseIf(
        localWorkers != null && localWorkers > MAX_LOCAL_WORKERS,
        "--local-workers starts at most " + MAX_LOCAL_WORKERS);
    refuseIf(
        cluster == null && (listening.host != null || listening.insecure),
        "--host and --insecure need --cluster");
    refuseIf(
        alone
            && Stream.of(retries, waitSeconds, listening.port, listening.tls)
                .anyMatch(Objects::nonNull),
        "--retries, --wait, --port and --tls need --cluster or --local-workers");
    refuseIf(
        !alone && listening.metricsPort != null,
        "A run on workers has its metrics there: give --metrics-port to 'fujizuka worker'");
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new BadUsage(message);
    }
  }
}
