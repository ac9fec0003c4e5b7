package org.fujizuka.cli.options;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.Machine;
import org.fujizuka.runtime.submission.MachineChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the machine and its site. */
public final class SiteOptions {
  public static final String MACHINES =
      "fugaku (default), fugaku-seminar, k, angara, or a file that extends one of them.";

  @Option(names = "--machine", paramLabel = "PRESET|FILE", description = MACHINES)
  @Nullable String machine;

  @Option(
      names = "--site",
      paramLabel = "FILE",
      defaultValue = "${env:FUJIZUKA_SITE}",
      description = "A file of resource groups and limits. Default: $$FUJIZUKA_SITE.")
  public @Nullable String site;

  public Machine load() {
    return new MachineChoice(Optional.ofNullable(machine), siteFile()).load();
  }

  private Optional<String> siteFile() {
    return Optional.ofNullable(site).filter(name -> !name.isEmpty());
  }

  public Scenario applyTo(Scenario scenario) {
    Scenario onMachine = machine == null ? scenario : scenario.machine(machine);
    return siteFile().map(Path::of).map(onMachine::site).orElse(onMachine);
  }

  /** The same options, for another command line. */
  public List<String> words() {
    return Stream.of(
            Optional.ofNullable(machine).map(name -> "--machine=" + name),
            Optional.ofNullable(site).map(name -> "--site=" + name))
        .flatMap(Optional::stream)
        .toList();
  }
}
