package org.fujizuka.runtime.shell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;

/**
 * The heaps of a script's programs that use no MPI, which {@code command_memory.c} reports. The
 * ranks of one {@code mpiexec} count as holding their peaks together, and other commands each
 * alone.
 */
public final class CommandMemory {
  private static final int MARGIN_PERCENT = 5;

  private record Peak(int node, String launch, String rank, long bytes) {
    static Peak of(String line) {
      String[] fields = line.split("[ :]", -1);
      return new Peak(Integer.parseInt(fields[0]), fields[1], fields[2], Long.parseLong(fields[3]));
    }
  }

  private final Job job;
  private final Path file;
  private final Consumer<String> warnings;
  private long readBytes;

  public CommandMemory(Job job, Path scratch, Consumer<String> warnings) {
    this.job = job;
    this.warnings = warnings;
    file = scratch.resolve("peaks");
    try {
      Files.createFile(file);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  /**
   * The variables that let a process of the script end the job at once if it alone is over the
   * limit.
   */
  public Map<String, String> variables() {
    return Map.of("FUJIZUKA_MEMORY", job.usableMemoryBytes() + ":" + file);
  }

  /**
   * Returns the job's end if a node has run out of memory. The script must be blocked or have
   * ended.
   */
  public Optional<Termination> check() {
    if (file.toFile().length() == readBytes) {
      return Optional.empty();
    }
    readBytes = file.toFile().length();
    Peak most = fullest();
    long limit = job.usableMemoryBytes();
    String held = Sizes.text(most.bytes) + " of " + Sizes.text(limit);
    if (most.bytes > limit) {
      return Optional.of(
          new Termination(
              JobStatus.OUT_OF_MEMORY,
              1,
              "node "
                  + job.nodeId(most.node)
                  + " ran out of memory: its commands allocated "
                  + held
                  + " (PJM CODE 12). Allocate less, or run fewer on a node."));
    } else if (100 * (limit - most.bytes) <= MARGIN_PERCENT * limit) {
      warnings.accept(
          "commands came within "
              + MARGIN_PERCENT
              + " % of a node's memory, with "
              + held
              + ". On Fugaku they may not fit.");
    }
    return Optional.empty();
  }

  /** The peak of the launch whose commands have held the most memory on one node. */
  private Peak fullest() {
    Map<List<Object>, Peak> byRank = new LinkedHashMap<>();
    try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
      lines
          .filter(line -> line.matches("\\d{1,9} \\d+:\\d+ \\d{1,18}"))
          .map(Peak::of)
          .forEach(
              peak ->
                  byRank.merge(
                      List.of(peak.node, peak.launch, peak.rank),
                      peak,
                      BinaryOperator.maxBy(Comparator.comparingLong(Peak::bytes))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<List<Object>, Peak> sums = new LinkedHashMap<>();
    byRank
        .values()
        .forEach(
            peak ->
                sums.merge(
                    List.of(peak.node, peak.launch),
                    peak,
                    (sum, more) -> new Peak(sum.node, sum.launch, "", sum.bytes + more.bytes)));
    return sums.values().stream()
        .max(Comparator.comparingLong(Peak::bytes).thenComparingInt(peak -> -peak.node))
        .orElse(new Peak(0, "", "", 0));
  }
}
