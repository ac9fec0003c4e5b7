package org.fujizuka.tools.validate;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.fujizuka.cluster.Compilers;
import org.fujizuka.cluster.Result;
import org.fujizuka.config.preset.Presets;
import org.fujizuka.jobs.files.Scratch;

/** Builds a kernel with the compiler wrappers, and runs it once for each point in a job script. */
record ProcessorReplay(Series series, Kernel kernel) implements Replay {
  // These jobs have few events, so they are rated by the events that would take the host as long.
  private static final double QUICK_EVENTS = 1e6;
  private static final double SLOW_EVENTS = 1e8;

  private static final Duration ELAPSE_LIMIT = Duration.ofMinutes(10);

  @Override
  public double estimatedEvents(String point) {
    return kernel.isSlow() ? SLOW_EVENTS : QUICK_EVENTS;
  }

  @Override
  public String unit(String point) {
    return kernel.unit();
  }

  @Override
  public List<Double> predict(List<String> points, String machine) {
    try {
      Path directory = Scratch.directory("fujizuka-validate-");
      try {
        build(directory);
        return run(directory, points, machine).scriptOutput().lines().map(Double::valueOf).toList();
      } finally {
        Scratch.remove(directory);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void build(Path directory) throws IOException {
    String file = kernel.sourceFile();
    Files.writeString(directory.resolve(file), PublishedData.text("kernels/" + file));
    var _ = Compilers.run(directory, kernel.build().toArray(String[]::new));
  }

  private Result run(Path directory, List<String> points, String machine) throws IOException {
    Path clocked = Files.writeString(directory.resolve("machine.conf"), atKernelsClock(machine));
    Path script =
        Files.writeString(
            directory.resolve("job.sh"),
            "#!/bin/bash\nset -e\nfor point in %s; do %s; done\n"
                .formatted(String.join(" ", points), kernel.command()));
    return Replay.requireCompleted(
        series,
        Replay.scenario(series, clocked.toString())
            .elapseLimit(ELAPSE_LIMIT)
            .pjsub("-L", "eco_state=0")
            .directory(directory)
            .runScript(script));
  }

  /** The text of a machine file. A job on Fugaku cannot ask for an FX700's clock with freq. */
  private String atKernelsClock(String machine) throws IOException {
    String base =
        Presets.nameOf(machine).isPresent()
            ? "extends = " + machine
            : Files.readString(Path.of(machine));
    return "%s\nnode.megahertz = [%d]\nnode.io-node-megahertz = %d\n"
        .formatted(base, kernel.megahertz(), kernel.megahertz());
  }
}
