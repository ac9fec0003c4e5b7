package org.fujizuka.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.LastCall;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Steps;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the built-in program's calls against those of the C program that SimGrid runs. */
class PatternsTest {
  @TempDir static Path directory;

  @BeforeAll
  static void compileTheOriginal() throws Exception {
    Path root = Path.of(System.getProperty("fujizuka.root"));
    run(
        new ProcessBuilder(
            "gcc",
            "-Wall",
            "-Werror",
            "-I" + root.resolve("workloads/src/test/resources/trace"),
            "-o",
            directory.resolve("patterns").toString(),
            root.resolve("bench/patterns.c").toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"allreduce", "halo", "alltoall"})
  void everyRankMakesTheSameCallsAsInC(String pattern) throws Exception {
    for (int size : List.of(1, 2, 7, 12, 24, 1536)) {
      for (int rank = 0; rank < size; rank += 1 + size / 25) {
        ProcessBuilder original =
            new ProcessBuilder(directory.resolve("patterns").toString(), pattern, "2", "100");
        original.environment().putAll(Map.of("RANK", "" + rank, "SIZE", "" + size));

        assertThat(trace(rank, size, List.of(pattern, "2", "100")))
            .as("rank %d of %d", rank, size)
            .isEqualTo(run(original));
      }
    }
  }

  @Test
  void theMessagesArePlannedWhateverTheArguments() {
    assertThat(planned(List.of("alltoall", "3", "8"), 5)).isEqualTo(3 * 5 * 4);
    assertThat(planned(List.of("halo", "2", "" + Long.MAX_VALUE), 5)).isEqualTo(2 * 5 * 6);
    assertThat(planned(List.of("halo", "x", "8"), 5)).isZero();
    assertThat(planned(List.of(), 5)).isZero();
  }

  private static String run(ProcessBuilder builder) throws Exception {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static String trace(int rank, int size, List<String> arguments) {
    ByteArrayOutputStream trace = new ByteArrayOutputStream();
    Object tracer =
        Proxy.newProxyInstance(
            Mpi.class.getClassLoader(),
            new Class<?>[] {Mpi.class, Comm.class, LastCall.class},
            (proxy, method, values) ->
                switch (method.getName()) {
                  case "world" -> proxy;
                  case "rank" -> rank;
                  case "size" -> size;
                  case "wtime" -> 0.0;
                  default -> print(method, values);
                });
    PrintStream before = System.out;
    System.setOut(new PrintStream(trace, true, StandardCharsets.UTF_8));
    try {
      Steps steps = Patterns.of(arguments);
      for (boolean more = true; more; ) {
        more = steps.step((Mpi) tracer, (LastCall) tracer);
      }
    } finally {
      System.setOut(before);
    }
    return trace.toString(StandardCharsets.UTF_8);
  }

  private static Object print(Method method, Object[] values) {
    StringJoiner line = new StringJoiner(" ").add(method.getName());
    for (Object value : Arrays.stream(values).filter(each -> !(each instanceof Comm)).toList()) {
      line.add(
          switch (value) {
            case Buffer buffer -> "" + buffer.bytes();
            case Double seconds -> "" + Math.round(seconds * 1e9);
            case Request[] requests -> "" + requests.length;
            default -> value.toString();
          });
    }
    System.out.println(line);
    return null;
  }

  private static double planned(List<String> arguments, int ranks) {
    return Patterns.planOf(arguments).map(plan -> plan.plannedMessages(ranks)).orElse(0.0);
  }
}
