package org.fujizuka.config;

import com.typesafe.config.ConfigException;
import java.io.File;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.fujizuka.config.accuracy.Accuracy;
import org.fujizuka.config.hardware.CopyRates;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.config.hardware.Noise;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.hardware.UtofuCosts;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.AcpCosts;
import org.fujizuka.config.mpi.AlgorithmNames;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.config.mpi.Gates;
import org.fujizuka.config.mpi.MemoryFormula;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.config.mpi.Selection;
import org.fujizuka.config.preset.Constant;
import org.fujizuka.config.preset.MachineFile;
import org.fujizuka.config.preset.Preset;
import org.fujizuka.config.preset.Presets;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.site.StartUp;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.config.torus.Packaging;
import org.fujizuka.config.torus.Topology;

/**
 * Everything that is known of one machine, read from its preset.
 *
 * @param text the whole preset, from which {@link #parse} makes the same machine
 * @param title its name in a sentence
 * @param caveat why its times are only estimates, or empty
 * @param startPs how long a launch takes to reach the nodes
 * @param exitPs how long the news of an exit or a failure takes to reach the launcher
 */
public record Machine(
    String name,
    String title,
    String caveat,
    String text,
    Topology topology,
    Packaging packaging,
    Processor processor,
    CopyRates copyRates,
    Network network,
    Noise noise,
    MpiCosts mpi,
    CollectiveCosts collectives,
    Selection selection,
    Gates gates,
    MemoryFormula memory,
    Mca mca,
    AcpCosts acp,
    UtofuCosts utofu,
    Site site,
    StorageCosts storage,
    StartUp startUp,
    Accuracy accuracy,
    long startPs,
    long exitPs) {

  public static Machine standard() {
    return Standard.MACHINE;
  }

  /** Holds the default machine, which is read at its first use. */
  private static final class Standard {
    static final Machine MACHINE = read(Presets.NAMES.getFirst());
  }

  /** One of the built-in presets. A name that comes from a user goes to {@link #load}. */
  public static Machine preset(String name) {
    return name.equals(Presets.NAMES.getFirst()) ? standard() : read(name);
  }

  private static Machine read(String name) {
    return of(new Preset(name, Presets.named(name).orElseThrow()), AlgorithmNames.UNCHECKED);
  }

  /** Loads a preset by name, or a HOCON file of changes to one, whose rules may name algorithms. */
  public static Machine load(String nameOrFile, AlgorithmNames algorithms) {
    File file = new File(nameOrFile);
    if (Presets.nameOf(nameOrFile).isPresent()) {
      return preset(nameOrFile);
    } else if (!MachineFile.isUsable(file)) {
      throw new BadInput(
          "machine '"
              + nameOrFile
              + "' is neither a preset nor a file of at most 1 MiB. The presets are: "
              + String.join(", ", Presets.NAMES)
              + ".");
    }
    return of(file, () -> open(file).machine(), algorithms);
  }

  /** This machine with the resource groups and limits of a site file. */
  public Machine atSite(String name, AlgorithmNames algorithms) {
    File file = new File(name);
    if (!MachineFile.isUsable(file)) {
      throw new BadInput(
          file + " is not a file of at most 1 MiB. Name a copy of fugaku-site.conf.");
    }
    return of(file, () -> open(file).appliedTo(Preset.parse(text).constants()), algorithms);
  }

  private static MachineFile open(File file) {
    return new MachineFile(
        file,
        Stream.of(Mca.presetKeys(), Selection.presetKeys(), Accuracy.presetKeys())
            .flatMap(keys -> keys)
            .toList());
  }

  private static Machine of(
      File file, Supplier<SortedMap<String, Constant>> constants, AlgorithmNames algorithms) {
    try {
      return of(new Preset(file.toString(), constants.get()), algorithms);
    } catch (ConfigException e) {
      throw MachineFile.badInput(file.toString(), e);
    }
  }

  /** Every constant with its mark, in the order of the keys. */
  public List<Constant> constants() {
    return List.copyOf(Preset.parse(text).constants().values());
  }

  /** Rebuilds a machine from its {@link #text}. */
  public static Machine parse(String text) {
    return of(Preset.parse(text), AlgorithmNames.UNCHECKED);
  }

  private static Machine of(Preset preset, AlgorithmNames algorithms) {
    Topology topology = Topology.of(preset);
    Network network = Network.of(preset);
    Processor processor = Processor.of(preset);
    return new Machine(
        preset.text("name"),
        preset.text("title"),
        preset.text("caveat"),
        preset.render(),
        topology,
        new Packaging(preset, topology),
        processor,
        CopyRates.of(preset, processor),
        network,
        Noise.of(preset),
        MpiCosts.of(preset),
        CollectiveCosts.of(preset),
        new Selection(preset, algorithms),
        Gates.of(preset),
        MemoryFormula.of(preset),
        Mca.defaults(preset),
        AcpCosts.of(preset),
        UtofuCosts.of(preset),
        Site.of(preset, topology.whole().nodes()),
        StorageCosts.of(preset),
        StartUp.of(preset),
        Accuracy.of(preset),
        Math.max(network.hopPs(), preset.picos("launch.start-us")),
        Math.max(network.hopPs(), preset.picos("launch.exit-us")));
  }

  /** The preset that a machine is or extends, once {@link #load} has accepted it. */
  public static String presetOf(String presetOrFile) {
    return Presets.nameOf(presetOrFile).orElseGet(() -> open(new File(presetOrFile)).preset());
  }
}
