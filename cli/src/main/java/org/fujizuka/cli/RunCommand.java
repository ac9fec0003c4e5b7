package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.job.NodeFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fujizuka run}: submits scripts, runs them on one machine and reports. */
@Command(
    name = "run",
    description =
        "Run job scripts, side by side on one machine. Their files go to the working directory.",
    customSynopsis = "fujizuka run [OPTIONS] [PJSUB OPTIONS] SCRIPT...",
    sortOptions = false,
    footer = {"", "Example: fujizuka run -L node=4x6x4:torus --mpi max-proc-per-node=4 job.sh"})
final class RunCommand implements Callable<Integer> {

  @Option(names = "--json", paramLabel = "FILE", description = "Write the result as JSON.")
  @Nullable Path json;

  @Mixin ReportOptions reporting = new ReportOptions();
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin Standing standing = new Standing();

  @Option(
      names = "--scatter",
      paramLabel = "SEED",
      description = "Spread a noncont job's nodes as on a busy machine.")
  @Nullable Long scatter;

  @Option(
      names = "--fail-node",
      paramLabel = "NODE@SECONDS",
      description =
          "Take a node down at a virtual time. The job's own count from 0, and its idle ones"
              + " follow.")
  @Nullable String failNode;

  @Option(names = "--spooled", hidden = true)
  @Nullable Path spooled;

  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    long startNanos = System.nanoTime();
    HostOptions.Opener opener = Usage.checked(hosts::opener);
    List<String> scripts = Request.scripts(words, "run");
    Optional<NodeFailure> failure = Optional.ofNullable(failNode).map(RunCommand::failure);
    standing.check();
    Recording recording = reporting.recording();
    Output.prepare(Stream.concat(Output.Kind.RESULT.at(json), reporting.files()), scripts);
    Batch batch;
    try (Cleanup cleanup = new Cleanup()) {
      batch =
          new Batch(
              site::load,
              words,
              scatter == null ? OptionalLong.empty() : OptionalLong.of(scatter),
              new SubJob.Context(
                  standing,
                  cleanup,
                  Optional.ofNullable(spooled).map(SpoolEntry::new),
                  Variation.NONE,
                  recording));
      scripts.forEach(batch::submit);
      batch.showVerdicts();
      batch.run(opener, failure);
    }
    batch.summarise(startNanos);
    List<JobReport> all = batch.reports();
    Optional.ofNullable(json).ifPresent(file -> JsonResult.write(file, all));
    reporting.write(all.stream().map(report -> report.subject("")).toList(), Optional.empty());
    return all.stream().mapToInt(JobReport::exitStatus).max().orElseThrow();
  }

  private static NodeFailure failure(String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})@(\\d{1,9}(\\.\\d+)?)").matcher(text);
    if (!parts.matches()) {
      throw new Usage(
          "--fail-node is '" + text + "'. Write a node's number and a time, such as 3@12.5");
    }
    return new NodeFailure(Integer.parseInt(parts.group(1)), Double.parseDouble(parts.group(2)));
  }
}
