package org.fujizuka.jobs;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.pjsub.Elapse;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.placement.Placement;

/** Writes {@code NAME.ID.stats}, with only the rows that the emulator has a true value for. */
public final class StatsFile {
  /**
   * What a job used.
   *
   * @param exitCode the script's, or empty if it was killed
   * @param pjmCode empty where the real system would have gone on waiting
   * @param placement that of the job's largest {@code mpiexec}
   * @param sentBytes the bytes that each node of the block sent
   * @param receivedBytes the bytes that each node received
   * @param peakBytes each node's peak memory use
   */
  public record Usage(
      OptionalInt exitCode,
      OptionalInt pjmCode,
      long elapsedPs,
      Optional<Placement> placement,
      long[] sentBytes,
      long[] receivedBytes,
      long[] peakBytes) {}

  public static final String HEADING = "Job Statistical Information";

  private final Job job;
  private final Usage usage;
  private final Writer out;

  private StatsFile(Job job, Usage usage, Writer out) {
    this.job = job;
    this.usage = usage;
    this.out = out;
  }

  public static void write(Writer out, Job job, JobFiles files, Usage usage) throws IOException {
    write(out, job, files, usage, job.options().get("-S").isPresent());
  }

  public static void write(Writer out, Job job, JobFiles files, Usage usage, boolean nodes)
      throws IOException {
    StatsFile stats = new StatsFile(job, usage, out);
    stats.writeJob(files);
    if (nodes) {
      stats.writeNodes();
    }
  }

  private void writeJob(JobFiles files) throws IOException {
    Allocation allocation = job.allocation();
    int[] used =
        usage
            .placement()
            .map(placement -> placement.usedNodes().toArray())
            .orElse(new int[] {allocation.nodes()[0]});
    out.write(HEADING + "\n\n");
    row("JOB ID", files.id().number());
    if (files.id().model() != SubJobs.Model.NM) {
      row("SUB JOB ID", files.id());
    }
    row("JOB NAME", files.name());
    row("RESOURCE GROUP", job.group() + unless("rscgrp"));
    row("MPI PROC (REQUIRE)", job.rankMap().processes() + unless("proc"));
    row("MPI PROC (ALLOC)", job.rankMap().processes());
    row("EXIT CODE", usage.exitCode().isPresent() ? usage.exitCode().getAsInt() : "-");
    row("PJM CODE", usage.pjmCode().isPresent() ? usage.pjmCode().getAsInt() : "-");
    row("ELAPSE TIME (LIMIT)", limit(job.elapse()) + unless("elapse"));
    row("ELAPSE TIME (USE)", duration(Math.ceilDiv(usage.elapsedPs(), Picos.PER_SECOND)));
    memory(Arrays.stream(usage.peakBytes()).max().orElse(0));
    traffic(Arrays.stream(usage.receivedBytes()).sum(), Arrays.stream(usage.sentBytes()).sum());
    row("NODE NUM (REQUIRE)", allocation.require() + unless("node"));
    row("NODE NUM (ALLOC)", allocation.alloc());
    row("NODE NUM (USE)", used.length);
    row("NODE NUM (UNUSED)", allocation.allocated() - used.length);
    row("NODE ID (USE)", list(Arrays.stream(used), job::nodeId));
    row(
        "TOFU COORDINATE (USE)",
        Arrays.stream(used).mapToObj(this::unit).distinct().collect(Collectors.joining(" ")));
    row(
        "NODE ID (RANK)",
        usage
            .placement()
            .map(
                placement ->
                    list(
                        IntStream.range(0, placement.ranks()),
                        rank -> job.nodeId(placement.node(rank)) + "(" + rank + ")"))
            .orElse("-"));
  }

  private void writeNodes() throws IOException {
    Allocation allocation = job.allocation();
    for (int position = 0; position < allocation.nodes().length; position++) {
      int node = allocation.nodes()[position];
      out.write("\n" + "-".repeat(80) + "\nNode Statistical Information\n\n");
      row("NODE ID", job.nodeId(node));
      row("TOFU COORDINATE", tuple(Arrays.stream(allocation.block().coordinates(node))));
      row("NODE COORDINATE", tuple(Arrays.stream(allocation.shape().coordinates(position))));
      row(
          "RANK NO",
          usage
              .placement()
              .filter(placement -> placement.ranksOn(node) > 0)
              .map(
                  placement ->
                      list(
                          IntStream.range(0, placement.ranksOn(node)),
                          index -> Integer.toString(placement.rankAt(node, index))))
              .orElse("-"));
      memory(usage.peakBytes()[node]);
      traffic(usage.receivedBytes()[node], usage.sentBytes()[node]);
    }
  }

  private void memory(long bytes) throws IOException {
    row("MAX MEMORY SIZE (USE)", bytes == 0 ? "-" : size(bytes));
  }

  private void traffic(long received, long sent) throws IOException {
    row("TOFU USER COMM RECV BYTE", size(received));
    row("TOFU USER COMM SEND BYTE", size(sent));
  }

  private void row(String name, Object value) throws IOException {
    out.write(line(name, value) + "\n");
  }

  public static String line(String name, Object value) {
    return " " + name + " ".repeat(25 - name.length()) + " : " + value;
  }

  private String unless(String setting) {
    return job.options().get(setting).isPresent() ? "" : " <DEFAULT>";
  }

  private String unit(int node) {
    Block block = job.allocation().block();
    return tuple(
        IntStream.range(0, block.topology().dimensions())
            .filter(axis -> !block.topology().axis(axis).inUnit())
            .map(axis -> block.coordinate(node, axis)));
  }

  private static String list(IntStream values, IntFunction<String> text) {
    return values.mapToObj(text).collect(Collectors.joining(" "));
  }

  private static String tuple(IntStream values) {
    return values.mapToObj(Integer::toString).collect(Collectors.joining(",", "(", ")"));
  }

  private static String limit(Elapse elapse) {
    return (elapse.isRange() ? duration(elapse.scheduledSeconds()) + " - " : "")
        + duration(elapse.limitSeconds());
  }

  private static String duration(long seconds) {
    return Elapse.clock(seconds, 2) + " (" + seconds + ")";
  }

  private static String size(long bytes) {
    return String.format(Locale.ROOT, "%.1f MiB (%d)", bytes / (double) (1 << 20), bytes);
  }
}
