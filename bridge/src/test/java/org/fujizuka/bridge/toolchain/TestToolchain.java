package org.fujizuka.bridge.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.fujizuka.jobs.files.Scratch;

/** A toolchain in a temporary cache. The tests share it, so its libraries are compiled once. */
public final class TestToolchain {
  public static final Toolchain SHARED =
      new Toolchain(Map.of("XDG_CACHE_HOME", temporaryDirectory().toString()));

  private TestToolchain() {}

  public static Path temporaryDirectory() {
    try {
      return Scratch.directory("fujizuka-test-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles and links one source file, and returns the program. */
  public static Path compile(String wrapper, Path source, String text) throws IOException {
    Path program = source.resolveSibling("program");
    Files.writeString(source, text);
    Result result =
        run(
            Map.of(),
            SHARED.bin().resolve(wrapper).toString(),
            "-o",
            program.toString(),
            source.toString());
    assertThat(result.status()).as(result.output()).isZero();
    return program;
  }

  record Result(int status, String output) {}

  /** Runs a command with none of the launcher's variables. */
  static Result run(Map<String, String> variables, String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.onExit().join().exitValue(), output);
  }
}
