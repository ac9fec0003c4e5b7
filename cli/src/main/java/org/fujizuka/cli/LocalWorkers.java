package org.fujizuka.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.cluster.remote.HostPort;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.runtime.launch.HostFailure;
import org.jspecify.annotations.Nullable;

/** Worker JVMs on loopback, like this one. They halt when it does, however it ends. */
final class LocalWorkers {
  private static final Pattern ADDRESS = Pattern.compile("worker (\\S+) is looking.*");
  private static final int MEMORY_PERCENT = 75;

  private final List<Process> processes = new ArrayList<>();
  private volatile BiConsumer<String, String> onDeath = (_, _) -> {};

  LocalWorkers(int count, HostPort first, @Nullable Path tls) {
    List<String> java =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    java.remove("-XX:TieredStopAtLevel=1");
    // They share the memory, unless FUJIZUKA_HEAP gives each its heap.
    java.add("-XX:MaxRAMPercentage=" + (double) MEMORY_PERCENT / count);
    java.add("-XX:InitialRAMPercentage=" + (double) MEMORY_PERCENT / 6 / count);
    java.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "worker",
            "--until-input-ends",
            "--seed",
            first.toString(),
            "--threads",
            Integer.toString(Math.max(1, Runtime.getRuntime().availableProcessors() / count))));
    if (tls != null) {
      java.addAll(List.of("--tls", tls.toString()));
    }
    try {
      for (int i = 0; i < count; i++) {
        List<String> command =
            Stream.concat(
                    java.stream(), Stream.of("--port", Integer.toString(i == 0 ? first.port() : 0)))
                .toList();
        Process process =
            new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        processes.add(process);
        Thread.ofPlatform().daemon().start(() -> follow(process));
      }
    } catch (IOException e) {
      kill();
      throw new HostFailure("a worker could not be started: " + FileFaults.reason(e) + ".");
    }
  }

  static HostPort freePort() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket socket = new ServerSocket(0, 1, loopback)) {
      return new HostPort(loopback.getHostAddress(), socket.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A worker's output ends when it does. */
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
  void tellOfDeaths(BiConsumer<String, String> listener) {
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
