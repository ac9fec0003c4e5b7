package org.fujizuka.storage.server;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.actors.server.Server;
import org.fujizuka.config.Machine;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.storage.file.Stripes;

/**
 * The immutable data that the storage actors of one launch share: the servers' addresses, the
 * model's constants, and what the SIOs cached when the launch began.
 */
public final class StorageLayout {
  private final JobResources resources;
  private final StorageSetup setup;
  private final Stripes stripes;
  private final Map<Integer, List<CacheState.Span>> caches = new HashMap<>();

  public StorageLayout(JobResources resources, StorageSetup setup) {
    this.resources = resources;
    this.setup = setup;
    stripes = new Stripes(setup.llio(), setup.sios().length, setup.nodes());
    setup.caches().forEach(cache -> caches.put(cache.sio(), cache.spans()));
  }

  /** Returns the nodes, in rising order, of the SIOs that serve the given nodes. */
  public static int[] siosOf(Machine machine, Block block, int[] nodes) {
    return Arrays.stream(nodes)
        .map(node -> machine.packaging().server("SIO", block, node))
        .distinct()
        .sorted()
        .toArray();
  }

  /** Returns an SIO's index among the job's SIOs, or a negative number for any other address. */
  public int sioIndex(long address) {
    return Server.number(address) == Server.SIO
        ? Arrays.binarySearch(setup.sios(), Server.node(address))
        : -1;
  }

  public int sioOf(int node) {
    return Arrays.binarySearch(
        setup.sios(), resources.machine().packaging().server("SIO", resources.block(), node));
  }

  public long sio(int index) {
    return Server.address(setup.sios()[index], Server.SIO);
  }

  public long gioOf(int node) {
    return Server.address(
        resources.machine().packaging().server("GIO", resources.block(), node), Server.GIO);
  }

  long metadataServer(Area area) {
    return fefsAddress(area == Area.DIRECT ? Server.FEFS + 1 : Server.FEFS);
  }

  /** Returns the address of the one object server that holds a file. */
  long objectServer(FileId file) {
    return fefsAddress(
        firstObjectServer(file.area())
            + Math.floorMod((int) file.number(), costs().fefs().of(file.area()).objectServers()));
  }

  public int firstObjectServer(Area area) {
    return Server.FEFS + 2 + (area == Area.DIRECT ? costs().fefs().cached().objectServers() : 0);
  }

  /**
   * FEFS servers are scattered over the block's nodes, to spread their events over the partitions.
   */
  private long fefsAddress(int number) {
    return Server.address(
        Math.floorMod(HashCommon.murmurHash3(number), resources.block().nodes()), number);
  }

  public Stripes stripes() {
    return stripes;
  }

  /**
   * The time that a rank has already waited for the host's disk when its call reaches the client:
   * one window.
   */
  public long diskWaitPs() {
    return resources.machine().network().hopPs();
  }

  public List<CacheState.Span> spans(int sio) {
    return caches.getOrDefault(sio, List.of());
  }

  public StorageSetup setup() {
    return setup;
  }

  public Llio llio() {
    return setup.llio();
  }

  public StorageCosts costs() {
    return resources.machine().storage();
  }
}
