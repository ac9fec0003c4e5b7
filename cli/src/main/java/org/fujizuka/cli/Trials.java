package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.PjsubOptions;
import org.fujizuka.jobs.SubJobs;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.result.JobStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Runs one script again and again with changes, each time as a job of its own: what {@code compare}
 * and {@code map} share.
 */
final class Trials {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin Standing standing = new Standing();
  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  private final Set<Findings.Entry> shown = new HashSet<>();
  private String script = "";
  private boolean launched;
  private @Nullable Hosts opened;
  private HostOptions.@Nullable Opener opener;

  /** Checks the options, and returns the script's name. */
  String prepare(String verb) {
    List<String> scripts = PjsubOptions.removeScripts(words);
    if (scripts.size() != 1
        || scripts.getFirst().equals(Request.STANDARD_INPUT)
        || (Files.exists(Path.of(scripts.getFirst()))
            && !Files.isRegularFile(Path.of(scripts.getFirst())))) {
      throw new Usage(verb + " takes one job script, which is a file");
    }
    script = scripts.getFirst();
    standing.check();
    opener = Usage.checked(hosts::opener);
    return script;
  }

  /** The script as it is, or nothing if it cannot be read. That has been told then. */
  Optional<PjsubOptions> options() {
    Findings findings = new Findings();
    try {
      PjsubOptions options =
          Request.optionsOf(Request.read(script, words, findings), words, site.load(), findings);
      if (SubJobs.of(options).model() == SubJobs.Model.BU) {
        throw new BadInput(
            "a bulk job is many jobs. Try a copy without --bulk, and give its number with -x"
                + " PJM_BULKNUM=N.");
      }
      return Optional.of(options);
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      new Terminal(script, findings).showFindings();
      return Optional.empty();
    }
  }

  /** Whether a variant is accepted, as a job whose nodes may lie anywhere. */
  boolean isScattered(Variation variation) {
    try {
      return Request.judge(
                  script,
                  words,
                  variation,
                  site.load(variation.machine()),
                  OptionalLong.empty(),
                  new Findings())
              .job()
              .allocation()
              .mode()
          == Site.Mode.NONCONT;
    } catch (BadInput toldByItsRun) {
      return false;
    }
  }

  /** Prints the findings that no earlier trial had. */
  JobReport run(
      Variation variation, OptionalLong scatterSeed, Recording recording, Cleanup cleanup) {
    if (opened == null) {
      opened = requireNonNull(opener).open(cleanup, Terminal::complain);
    }
    Hosts ready = opened;
    JobReport report =
        cleanup.within(
            () -> {
              Batch batch =
                  new Batch(
                      () -> site.load(variation.machine()),
                      words,
                      scatterSeed,
                      new SubJob.Context(
                          standing, cleanup, Optional.empty(), variation, recording));
              batch.submit(script);
              batch.run((_, _) -> ready, Optional.empty());
              return batch.reports().getFirst();
            });
    if (report.computeFactor().orElse(0) > 0) {
      report
          .findings()
          .warn(
              0,
              "measured computation varies from run to run, so a small gain may be noise. Try it"
                  + " with --compute none too.");
    }
    if (report.outcome() == JobStatus.COMPLETED && report.totals().programsPs() == 0 && launched) {
      report
          .findings()
          .warn(
              0,
              "this run started no MPI program, though an earlier one did. Let the script start"
                  + " afresh on each run.");
    }
    launched |= report.totals().programsPs() > 0;
    report.findings().entries().stream()
        .filter(shown::add)
        .forEach(new Terminal(script, report.findings())::show);
    return report;
  }
}
