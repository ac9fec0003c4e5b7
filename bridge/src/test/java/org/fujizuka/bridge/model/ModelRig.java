package org.fujizuka.bridge.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.bridge.toolchain.TestToolchain;
import org.fujizuka.compute.ModelConstants;
import org.fujizuka.compute.ProcessShare;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;

/**
 * Builds programs with the real wrappers, and runs them on the processor model with no emulator.
 */
public final class ModelRig {
  public static final Processor A64FX = Machine.standard().processor();

  private static final Path FOLDER = TestToolchain.temporaryDirectory();
  private static final Path LIBRARY = buildLibrary();

  private ModelRig() {}

  /** Returns a constant of Fugaku's {@code processor} block. */
  public static double constant(String key) {
    return A64FX.model().get(key).doubleValue();
  }

  /** Builds resources, which are named from the module's package. Other arguments are flags. */
  public static Path build(String wrapper, String... arguments) {
    try {
      Path folder = Files.createTempDirectory(FOLDER, "program");
      Path program = folder.resolve("program");
      List<String> command = new ArrayList<>();
      command.add(TestToolchain.SHARED.bin().resolve(wrapper).toString());
      for (String each : arguments) {
        String word = each.startsWith("-") ? each : copy(each, folder).toString();
        if (!word.endsWith(".h")) {
          command.add(word);
        }
      }
      command.addAll(List.of("-o", program.toString()));
      execute(Map.of(), folder, command);
      return program;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the variables of a process of Fugaku at 2 GHz with both pipes, in a map to add to. */
  public static Map<String, String> variables(ProcessShare share) {
    return variables(A64FX, 2000, 0, share);
  }

  public static Map<String, String> variables(
      Processor processor, int megahertz, int ecoState, ProcessShare share) {
    Map<String, String> all = new HashMap<>(Map.of("LD_PRELOAD", LIBRARY.toString()));
    ModelConstants.put(all, ModelConstants.ofJob(processor, ecoState, 3600), megahertz, share);
    return all;
  }

  /** Runs a program that must succeed, and returns its output and errors. */
  public static String run(Map<String, String> variables, Path program, String... arguments) {
    return execute(
        variables,
        FOLDER,
        Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList());
  }

  private static String execute(Map<String, String> variables, Path folder, List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(variables);
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path copy(String resource, Path folder) throws IOException {
    Path file = folder.resolve(Path.of(resource).getFileName());
    try (InputStream in = ModelRig.class.getResourceAsStream("/org/fujizuka/bridge/" + resource)) {
      Files.copy(in, file);
    }
    return file;
  }

  private static Path buildLibrary() {
    Path model = TestToolchain.SHARED.bin().resolveSibling("model");
    Path library = FOLDER.resolve("standalone.so");
    String flags =
        "-std=gnu11 -O1 -Wall -Werror -shared -fPIC -pthread -D_GNU_SOURCE -U_FORTIFY_SOURCE"
            + " -fvisibility=hidden -fno-math-errno -ffp-contract=off -ftls-model=initial-exec -I."
            + " -Wl,--version-script=versions.map -o";
    try (Stream<Path> files = Files.walk(model)) {
      List<String> command = new ArrayList<>(List.of(("gcc " + flags).split(" ")));
      command.addAll(List.of(library.toString(), copy("model/standalone.c", FOLDER).toString()));
      files.map(Path::toString).filter(name -> name.endsWith(".c")).forEach(command::add);
      command.addAll(List.of("-ldl", "-lm"));
      execute(Map.of(), model, command);
      return library;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
