package org.fujizuka.config;

import com.typesafe.config.ConfigException;
import java.io.File;

/**
 * Everything that is known of one machine, read from its preset.
 *
 * @param text the whole preset, from which {@link #parse} makes the same machine
 * @param startPs how long a launch takes to reach the nodes
 * @param exitPs how long word of an exit or a failure takes to reach the launcher
 */
public record Machine(
    String name,
    String text,
    Topology topology,
    Packaging packaging,
    Processor processor,
    Network network,
    MpiCosts mpi,
    CollectiveCosts collectives,
    Selection selection,
    Gates gates,
    MemoryFormula memory,
    Mca mca,
    Site site,
    StorageCosts storage,
    StartUp startUp,
    long startPs,
    long exitPs) {

  public static Machine standard() {
    return Standard.MACHINE;
  }

  /** It is read at its first use. */
  private static final class Standard {
    static final Machine MACHINE = of(Preset.standard());
  }

  /** Loads a preset by name, or a HOCON file of changes to the standard preset. */
  public static Machine load(String nameOrFile) {
    try {
      return of(Preset.open(nameOrFile));
    } catch (ConfigException e) {
      throw new BadInput(e.getMessage() + ". Correct the machine file.");
    }
  }

  /** With the resource groups and limits of a site file. */
  public Machine atSite(String file) {
    try {
      return of(Preset.parse(text).changedBy(new File(file)));
    } catch (ConfigException e) {
      throw new BadInput(e.getMessage() + ". Correct the site file.");
    }
  }

  public static Machine parse(String text) {
    return of(Preset.parse(text));
  }

  private static Machine of(Preset preset) {
    Topology topology = Topology.of(preset);
    Network network = Network.of(preset);
    return new Machine(
        preset.text("name"),
        preset.render(),
        topology,
        new Packaging(preset, topology),
        Processor.of(preset),
        network,
        MpiCosts.of(preset),
        CollectiveCosts.of(preset),
        Selection.of(preset),
        Gates.of(preset),
        MemoryFormula.of(preset),
        Mca.defaults(preset),
        Site.of(preset),
        StorageCosts.of(preset),
        StartUp.of(preset),
        Math.max(network.hopPs(), preset.picos("launch.start-us")),
        Math.max(network.hopPs(), preset.picos("launch.exit-us")));
  }
}
