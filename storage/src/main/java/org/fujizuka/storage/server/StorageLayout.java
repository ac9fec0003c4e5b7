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
 * What the storage actors of one launch share: who is where, and what the last launch left. Nothing
 * in it changes.
 */
public final class StorageLayout {
  private final JobResources booking;
  private final StorageSetup order;
  private final Stripes stripes;
  private final Map<Integer, List<CacheState.Span>> caches = new HashMap<>();

  public StorageLayout(JobResources booking, StorageSetup order) {
    this.booking = booking;
    this.order = order;
    stripes = new Stripes(order.llio(), order.sios().length, order.nodes());
    order.caches().forEach(cache -> caches.put(cache.sio(), cache.spans()));
  }

  /** The nodes of the SIOs that serve some nodes, in rising order. */
  public static int[] siosOf(Machine machine, Block block, int[] nodes) {
    return Arrays.stream(nodes)
        .map(node -> machine.packaging().server("SIO", block, node))
        .distinct()
        .sorted()
        .toArray();
  }

  /** Its place among the job's SIOs, or less than 0. */
  public int sioIndex(long address) {
    return Server.number(address) == Server.SIO
        ? Arrays.binarySearch(order.sios(), Server.node(address))
        : -1;
  }

  public int sioOf(int node) {
    return Arrays.binarySearch(
        order.sios(), booking.machine().packaging().server("SIO", booking.block(), node));
  }

  public long sio(int index) {
    return Server.address(order.sios()[index], Server.SIO);
  }

  public long gioOf(int node) {
    return Server.address(
        booking.machine().packaging().server("GIO", booking.block(), node), Server.GIO);
  }

  long metadataServer(Area area) {
    return outside(area == Area.DIRECT ? Server.FEFS + 1 : Server.FEFS);
  }

  /** A file lies on one object server. */
  long objectServer(FileId file) {
    return outside(
        firstObjectServer(file.area())
            + Math.floorMod((int) file.number(), costs().fefs().of(file.area()).objectServers()));
  }

  public int firstObjectServer(Area area) {
    return Server.FEFS + 2 + (area == Area.DIRECT ? costs().fefs().cached().objectServers() : 0);
  }

  /** Scattered over the block, to spread their work over the partitions. */
  private long outside(int number) {
    return Server.address(
        Math.floorMod(HashCommon.murmurHash3(number), booking.block().nodes()), number);
  }

  public Stripes stripes() {
    return stripes;
  }

  /** The part of a call's time in which its rank waits for the disk. */
  public long diskPs() {
    return booking.machine().network().hopPs();
  }

  public List<CacheState.Span> spans(int sio) {
    return caches.getOrDefault(sio, List.of());
  }

  public StorageSetup order() {
    return order;
  }

  public Llio llio() {
    return order.llio();
  }

  public StorageCosts costs() {
    return booking.machine().storage();
  }
}
