package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A user's working directory, in which the real launcher is run. */
final class Workspace {
  static final Path ROOT = Path.of(System.getProperty("fujizuka.root"));
  static final String LAUNCHER = ROOT.resolve("fujizuka").toString();

  /** Tests run side by side, so a second thread would only wait for a core. */
  private static final String ONE_CORE = "-XX:ActiveProcessorCount=1";

  /** A finished command: both its streams, and the result that it wrote, if any. */
  record Run(int status, String text, JsonNode json) {
    Run exits(int expected) {
      assertThat(status).as("%s", text).isEqualTo(expected);
      assertThat(text).doesNotContain("\tat ");
      return this;
    }

    double programSeconds() {
      return json.path("seconds").asDouble() - json.at("/time/start_up").asDouble();
    }

    String field(String name) {
      return json.path(name).asText();
    }
  }

  final Path directory;

  /** How long a command may take before it counts as hung. */
  Duration patience = Duration.ofMinutes(4);

  final Map<String, String> environment = new HashMap<>();

  Workspace(Path directory) {
    this.directory = directory;
    environment.put("FUJIZUKA_HEAP", "1g");
    // On a busy host any run may last long enough for a line of progress.
    environment.put("FUJIZUKA_PROGRESS", "off");
    // Most runs end before optimising, inlining or a second collector thread has paid for its time.
    environment.put(
        "JAVA_OPTS",
        ONE_CORE + " -XX:TieredStopAtLevel=1 -XX:C1MaxInlineSize=6 -XX:ParallelGCThreads=1");
  }

  /** For a run that is long enough to gain from it. */
  void compileFully() {
    environment.put("JAVA_OPTS", ONE_CORE);
  }

  static String example(String name) {
    return ROOT.resolve("examples").resolve(name).toString();
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  String read(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  /** Writes {@code NAME.java}, whose main runs these statements between Init and Finalize. */
  void program(String name, String members, String statements) throws IOException {
    write(
        name + ".java",
        """
        import org.fujizuka.mpi.*;
        public class %s {
          %s
          public static void main(String[] args) throws Exception {
            try (Mpi mpi = Mpi.init()) {
              Comm world = mpi.world();
              %s
            }
          }
        }
        """
            .formatted(name, members, statements));
  }

  /** Runs a text as {@code job.sh}. */
  Run script(String text, String... options) throws Exception {
    write("job.sh", text);
    return run("job.sh", options);
  }

  Run run(String script, String... options) throws Exception {
    List<String> words = new ArrayList<>(List.of("run", "--json", "result.json"));
    words.addAll(List.of(options));
    words.add(script);
    return fujizuka(words.toArray(String[]::new));
  }

  Run fujizuka(String... words) throws Exception {
    return finish(
        start(Stream.concat(Stream.of(LAUNCHER), Arrays.stream(words)).toArray(String[]::new)));
  }

  /** The one line with which a command is refused. */
  String refusal(String words) throws Exception {
    List<String> lines = fujizuka(words.split(" ", -1)).exits(2).text().lines().toList();
    assertThat(lines).hasSize(1);
    return lines.getFirst();
  }

  Process start(String... command) throws IOException {
    Files.deleteIfExists(directory.resolve("result.json"));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("terminal").toFile());
    builder.environment().putAll(environment);
    return builder.start();
  }

  Run finish(Process process) throws Exception {
    try {
      assertThat(process.waitFor(patience)).as("ends: %s", read("terminal")).isTrue();
    } finally {
      process.destroy();
    }
    boolean hasResult = Files.exists(directory.resolve("result.json"));
    return new Run(
        process.exitValue(),
        read("terminal"),
        new ObjectMapper().readTree(hasResult ? read("result.json") : "{}"));
  }

  /** Waits for something that a running process brings about. */
  static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
    while (!condition.call()) {
      assertThat(deadline - System.nanoTime()).as("in time: %s", what).isPositive();
      Thread.sleep(20);
    }
  }

  /** The live processes whose working directory this is. */
  List<Long> processes() {
    return ProcessHandle.allProcesses().map(ProcessHandle::pid).filter(this::worksHere).toList();
  }

  private boolean worksHere(long pid) {
    try {
      return Files.isSameFile(Path.of("/proc/" + pid + "/cwd"), directory);
    } catch (IOException gone) {
      return false;
    }
  }
}
