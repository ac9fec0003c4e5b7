package org.fujizuka.cli.commands;

import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.Callable;
import org.fujizuka.cli.options.ListenOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.ListenSettings;
import org.fujizuka.cluster.worker.Worker;
import org.fujizuka.runtime.hosts.Parallelism;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.result.ExitStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fujizuka worker}: joins a cluster and serves runs until it is stopped. */
@Command(
    name = "worker",
    description =
        "Join a cluster and serve one run after another. It listens on loopback unless given"
            + " --host.",
    sortOptions = false,
    footer = {"", "Example: fujizuka worker --port 17356 --seed 127.0.0.1:17355"})
public final class WorkerCommand implements Callable<Integer> {
  private static final int PORT = 17_355;

  @Option(
      names = "--seed",
      paramLabel = "HOST:PORT[,...]",
      description =
          "Workers to join through. Without any, or as the first of them, it founds the cluster.")
  @Nullable String seeds;

  @Mixin ListenOptions listening = new ListenOptions();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description =
          "The most threads that a run uses here, unless it sets its own. Default: the cores.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--kubernetes",
      paramLabel = "RELEASE",
      description =
          "Find the others among the pods of a Helm release, and serve probes on port 7626.")
  @Nullable String release;

  @Option(
      names = "--quorum",
      paramLabel = "N",
      description =
          "With --kubernetes, the pods that must be seen before a cluster is founded. Default: 2.")
  int quorum = 2;

  @Option(
      names = "--until-input-ends",
      description = "End with standard input, as when the ssh that started it ends.")
  boolean untilInputEnds;

  @Override
  public Integer call() {
    if (untilInputEnds) {
      Worker.haltAtEndOfInput();
    }
    ListenSettings listener = BadUsage.checked(() -> listening.listener(PORT));
    Worker.Joining joining = BadUsage.checked(this::joining);
    int mostThreads = BadUsage.checked(() -> Parallelism.checkThreads(threads));
    InetAddress host = listener.address(InetAddress.getLoopbackAddress());
    Worker worker =
        new Worker(listener, host, joining, mostThreads, listening.monitor(host), Terminal::say);
    Runtime.getRuntime().addShutdownHook(new Thread(worker::leave));
    Terminal.complain(worker.awaitEnd());
    return ExitStatus.EMULATOR_FAILED;
  }

  private Worker.Joining joining() {
    if (release == null) {
      return new Worker.Seeds(seeds == null ? List.of() : HostPort.list(seeds));
    } else if (seeds != null || quorum < 1 || !release.matches("[a-z0-9.-]+")) {
      throw new IllegalArgumentException(
          "--kubernetes takes a release's name, a --quorum from 1, and no --seed");
    }
    return new Worker.Kubernetes(release, quorum);
  }
}
