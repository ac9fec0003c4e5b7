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
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.runtime.submission.Work;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Runs one script again and again with changes, each time as a job of its own: what {@code compare}
 * and {@code map} share.
 */
final class Trials {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin SubstitutionOptions standing = new SubstitutionOptions();
  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  private final Set<Findings.Entry> shown = new HashSet<>();
  private String script = "";
  private boolean launched;
  private @Nullable Submission job;

  /** Checks the options, and returns the script's name. */
  String prepare(String verb) {
    List<String> scripts = PjsubOptions.removeScripts(words);
    if (scripts.size() != 1
        || scripts.getFirst().equals(Work.Script.STANDARD_INPUT)
        || (Files.exists(Path.of(scripts.getFirst()))
            && !Files.isRegularFile(Path.of(scripts.getFirst())))) {
      throw new BadUsage(verb + " takes one job script, which is a file");
    }
    script = scripts.getFirst();
    job =
        standing
            .applyTo(site.applyTo(hosts.applyTo(Scenario.defaults())))
            .pjsub(words.toArray(String[]::new))
            .submitScript(Path.of(script));
    return script;
  }

  JobSpec spec() {
    return Internals.specOf(requireNonNull(job));
  }

  Emulator open() {
    return Emulator.open(requireNonNull(job).scenario());
  }

  /** The script as it is, or nothing if it cannot be read. That has been told then. */
  Optional<PjsubOptions> options() {
    Findings findings = new Findings();
    try {
      PjsubOptions options = spec().options(site.load(), findings);
      if (SubJobs.of(options).model() == SubJobs.Model.BU) {
        throw new BadInput(
            "a bulk job is many jobs. Try a copy without --bulk, and give its number with -x"
                + " PJM_BULKNUM=N.");
      }
      return Optional.of(options);
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      findings.entries().forEach(this::show);
      return Optional.empty();
    }
  }

  /** Whether a variant is accepted, as a job whose nodes may lie anywhere. */
  boolean isScattered(Variation variation) {
    try {
      JobSpec varied = spec().varied(variation, OptionalLong.empty(), Recording.OFF);
      return varied.submit(varied.machine(), new Findings()).allocation().mode()
          == Site.Mode.NONCONT;
    } catch (BadInput toldByItsRun) {
      return false;
    }
  }

  /** Prints the findings that no earlier trial had. */
  JobReport run(
      Variation variation, OptionalLong scatterSeed, Recording recording, Emulator emulator) {
    Submission varied =
        Internals.withSpec(requireNonNull(job), spec().varied(variation, scatterSeed, recording));
    JobReport report = Internals.reportOf(emulator.run(List.of(varied)).getFirst());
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
    report.findings().entries().stream().filter(shown::add).forEach(this::show);
    return report;
  }

  private void show(Findings.Entry entry) {
    Terminal.show(script, Internals.findingOf(entry));
  }
}
