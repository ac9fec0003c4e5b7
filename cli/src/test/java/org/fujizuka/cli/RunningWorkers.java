package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fujizuka.cluster.connection.HostPort;

/** Real workers on loopback, the oldest first. */
final class RunningWorkers {
  /** One worker: its process, its directory, and its ports. */
  record Member(Process process, Workspace home, int port, int metricsPort) {
    String address() {
      return "127.0.0.1:" + port;
    }

    void signal(String name) throws Exception {
      assertThat(
              new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
      if (name.equals("STOP")) {
        // The other threads run on until one has taken the signal.
        Workspace.await(
            "it to stop",
            () -> Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") T "));
      }
    }

    void awaitLine(String text) throws Exception {
      Workspace.await(
          address() + " to say " + text,
          () -> home.read("terminal").contains(text) || !process.isAlive());
      assertThat(home.read("terminal")).contains(text);
    }

    /** Fujizuka's series by name and labels. */
    Map<String, Double> scrape() throws IOException {
      try (InputStream in =
          URI.create("http://127.0.0.1:" + metricsPort + "/metrics").toURL().openStream()) {
        return new String(in.readAllBytes(), StandardCharsets.UTF_8)
            .lines()
            .filter(line -> !line.startsWith("#"))
            .collect(
                Collectors.toMap(
                    line -> line.substring(0, line.lastIndexOf(' ')),
                    line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
      }
    }
  }

  final List<Member> members = new ArrayList<>();
  final Map<String, String> environment = new HashMap<>();

  /** Each has an empty directory of its own, so none can see a submitter's files by their names. */
  void start(Path directory, int count, String... options) throws Exception {
    for (int i = 0; i < count; i++) {
      Workspace home =
          new Workspace(Files.createDirectories(directory.resolve("worker-" + members.size())));
      home.environment.put("FUJIZUKA_HEAP", "512m");
      home.environment.putAll(environment);
      int port = HostPort.freeOnLoopback().port();
      int metricsPort = HostPort.freeOnLoopback().port();
      String seed =
          members.isEmpty()
              ? "127.0.0.1:" + port
              : members.stream()
                  .filter(each -> each.process().isAlive())
                  .findFirst()
                  .orElseThrow()
                  .address();
      List<String> command =
          new ArrayList<>(
              List.of(
                  Workspace.LAUNCHER,
                  "worker",
                  "--until-input-ends",
                  "--port",
                  "" + port,
                  "--metrics-port",
                  "" + metricsPort,
                  "--seed",
                  seed));
      command.addAll(List.of(options));
      members.add(new Member(home.start(command.toArray(String[]::new)), home, port, metricsPort));
    }
    for (Member member : members) {
      member.awaitLine("is up");
    }
  }

  Member get(int index) {
    return members.get(index);
  }

  void stop() {
    members.forEach(member -> member.process().destroyForcibly().onExit().join());
  }
}
