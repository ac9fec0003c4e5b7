package org.fujizuka.cli.options;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.submission.Work;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The script and the options of {@code compare} and {@code map}, which run a job several times. */
public final class RepeatedJobOptions {
  @Mixin SiteOptions site = new SiteOptions();
  @Mixin SubstitutionOptions substitutions = new SubstitutionOptions();
  @Mixin HostOptions hosts = new HostOptions();

  @Parameters(
      paramLabel = "PJSUB OPTIONS",
      description = "As for pjsub; they win over the script's #PJM lines.")
  List<String> words = new ArrayList<>();

  /** The script must be a file, since it is read for each run. */
  public String script(String verb) {
    List<String> scripts = PjsubOptions.removeScripts(new ArrayList<>(words));
    if (scripts.size() != 1
        || scripts.getFirst().equals(Work.Script.STANDARD_INPUT)
        || (Files.exists(Path.of(scripts.getFirst()))
            && !Files.isRegularFile(Path.of(scripts.getFirst())))) {
      throw new BadUsage(verb + " takes one job script, which is a file");
    }
    return scripts.getFirst();
  }

  public Scenario scenario() {
    List<String> options = new ArrayList<>(words);
    var _ = PjsubOptions.removeScripts(options);
    return hosts
        .applyTo(substitutions.applyTo(site.applyTo(Scenario.defaults())))
        .pjsub(options.toArray(String[]::new));
  }
}
