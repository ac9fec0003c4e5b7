package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.ListenSettings;
import org.fujizuka.cluster.hosts.HostSettings;
import org.fujizuka.cluster.submitter.WorkerRequest;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Parallelism;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where its launches run. None of them changes a result. */
final class HostOptions {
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

  /** Starts hosts for a job, once it has been accepted. */
  @FunctionalInterface
  interface Opener {
    Hosts open(Cleanup cleanup, Consumer<String> warnings);
  }

  /** Checks the options. One JVM's actor system starts to boot now, while the job is read. */
  Opener opener() {
    HostSettings settings = settings();
    if (settings instanceof HostSettings.InThisJvm) {
      Hosts here = settings.start(_ -> {});
      return (_, _) -> here;
    }
    return (cleanup, warnings) -> {
      Hosts hosts = cleanup.acquire(() -> settings.start(warnings), Hosts::close);
      hosts.awaitReady(Terminal::complain);
      return hosts;
    };
  }

  /** Checks the options, and starts nothing. */
  HostSettings settings() {
    Parallelism parallelism =
        new Parallelism(
            threads == null ? 0 : Parallelism.checkThreads(threads),
            partitions == null ? 0 : Parallelism.checkPartitions(partitions));
    requireFitting();
    ListenSettings listener = listening.listener(0);
    if (cluster != null) {
      return new HostSettings.OnCluster(
          parallelism, HostPort.list(cluster), request(requireNonNull(workers), listener));
    } else if (localWorkers != null) {
      return new HostSettings.OnLocalWorkers(parallelism, request(localWorkers, listener));
    }
    return new HostSettings.InThisJvm(
        parallelism,
        listening.metricsPort == null
            ? OptionalInt.empty()
            : OptionalInt.of(listening.metricsPort));
  }

  private WorkerRequest request(int count, ListenSettings listener) {
    return new WorkerRequest(
        count,
        retries == null ? 0 : retries,
        waitSeconds == null ? WorkerRequest.PATIENCE : Duration.ofSeconds(waitSeconds),
        listener);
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
      throw new Usage(message);
    }
  }
}
