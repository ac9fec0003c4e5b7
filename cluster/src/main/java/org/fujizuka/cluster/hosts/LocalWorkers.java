package org.fujizuka.cluster.hosts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.runtime.hosts.HostFailure;
import org.jspecify.annotations.Nullable;

/** Worker JVMs on loopback. They halt when this JVM does, however it ends. */
final class LocalWorkers {
  private static final Pattern ADDRESS = Pattern.compile("worker (\\S+) is looking.*");

  private final List<Process> processes = new ArrayList<>();
  private volatile BiConsumer<String, String> onDeath = (_, _) -> {};

  /** The first worker listens at {@code seed}, and the others join it. */
  LocalWorkers(int count, HostPort seed, @Nullable Path tls) {
    List<String> java = WorkerCommandLine.forOneOf(count);
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / count);
    try {
      for (int i = 0; i < count; i++) {
        List<String> arguments =
            LocalWorkerMain.arguments(seed, i == 0 ? seed.port() : 0, threads, tls);
        ProcessBuilder builder =
            new ProcessBuilder(Stream.concat(java.stream(), arguments.stream()).toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        // The command already has the options from these, less those that a worker must not get.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        Process process = builder.start();
        processes.add(process);
        Thread.ofPlatform().daemon().start(() -> follow(process));
      }
    } catch (IOException e) {
      kill();
      throw new HostFailure("a worker could not be started: " + FileErrors.reason(e) + ".");
    }
  }

  /** Reads a worker's output to its end, and then reports the worker's death. */
  private void follow(Process process) {
    List<String> addresses =
        process
            .inputReader()
            .lines()
            .map(ADDRESS::matcher)
            .filter(Matcher::matches)
            .map(line -> line.group(1))
            .toList();
    int status = process.onExit().join().exitValue();
    addresses.forEach(address -> onDeath.accept(address, "ended with status " + status));
  }

  /** The listener gets a worker's address, and how it ended. */
  void onDeath(BiConsumer<String, String> listener) {
    onDeath = listener;
  }

  void requireAlive() {
    if (!processes.stream().allMatch(Process::isAlive)) {
      throw new HostFailure(
          "a worker ended as it started. Ask for fewer, or give each less FUJIZUKA_HEAP.");
    }
  }

  void kill() {
    onDeath = (_, _) -> {};
    // Not Process.destroyForcibly, which would close the output under its reader.
    processes.forEach(process -> process.toHandle().destroyForcibly());
    processes.forEach(process -> process.onExit().join());
  }
}
