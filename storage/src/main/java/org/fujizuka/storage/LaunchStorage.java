package org.fujizuka.storage;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.config.Machine;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.StorageSetup;

/**
 * What the storage actors of one launch share: who is where, and what the last launch left. Nothing
 * in it changes.
 */
public final class LaunchStorage implements StorageSystem {
  private final Booking booking;
  private final Placement placement;
  private final StorageSetup order;
  private final Disk disk;
  private final Stripes stripes;
  private final Map<Integer, List<CacheState.Span>> caches = new HashMap<>();

  public LaunchStorage(Booking booking, Placement placement, StorageSetup order, Disk disk) {
    this.booking = booking;
    this.placement = placement;
    this.order = order;
    this.disk = disk;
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

  /** A number for a file that no partitioning changes. */
  public static long number(String path, long salt) {
    long hash = salt;
    for (int i = 0; i < path.length(); i++) {
      hash = HashCommon.murmurHash3(hash + 1) ^ path.charAt(i);
    }
    return HashCommon.murmurHash3(hash);
  }

  /**
   * Every program lies on the first SIO and object server, so that its path does not affect a
   * result.
   */
  public static FileId program(String path) {
    return new FileId(Area.CACHE, number(path, 0) << Integer.SIZE, 0, 1);
  }

  @Override
  public Server start(ServerContext context) {
    return switch (Server.number(context.address())) {
      case Server.CLIENT -> new Client(context, this);
      case Server.SIO -> new Sio(context, this);
      case Server.GIO -> new Gio(context, this);
      case Server.FEFS -> new MetadataServer(context, this, costs().fefs().cached());
      case Server.FEFS + 1 -> new MetadataServer(context, this, costs().fefs().direct());
      default ->
          new ObjectServer(
              context,
              this,
              costs()
                  .fefs()
                  .of(
                      Server.number(context.address()) < firstObjectServer(Area.DIRECT)
                          ? Area.CACHE
                          : Area.DIRECT));
    };
  }

  @Override
  public boolean startsRanks() {
    return order.task() instanceof StorageSetup.RunRanks;
  }

  @Override
  public boolean hasTransfer(long address) {
    return switch (order.task()) {
      case StorageSetup.RunRanks _ -> false;
      case StorageSetup.LoadProgram _ ->
          Server.number(address) == Server.CLIENT && placement.ranksOn(Server.node(address)) > 0;
      case StorageSetup.CopyToSios _ -> sioIndex(address) >= 0;
      case StorageSetup.WriteBack _ -> resumes(address);
    };
  }

  @Override
  public boolean resumes(long address) {
    return !caches.isEmpty() && spans(sioIndex(address)).stream().anyMatch(CacheState.Span::dirty);
  }

  @Override
  public long resumePs() {
    return order.resumePs();
  }

  @Override
  public long addedCacheBytes() {
    return Math.max(0, llio().nodeCacheBytes() - costs().defaults().nodeCacheBytes());
  }

  /** Its place among the job's SIOs, or less than 0. */
  int sioIndex(long address) {
    return Server.number(address) == Server.SIO
        ? Arrays.binarySearch(order.sios(), Server.node(address))
        : -1;
  }

  int sioOf(int node) {
    return Arrays.binarySearch(
        order.sios(), booking.machine().packaging().server("SIO", booking.block(), node));
  }

  long sio(int index) {
    return Server.address(order.sios()[index], Server.SIO);
  }

  long gioOf(int node) {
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

  private int firstObjectServer(Area area) {
    return Server.FEFS + 2 + (area == Area.DIRECT ? costs().fefs().cached().objectServers() : 0);
  }

  /** Scattered over the block, to spread their work over the partitions. */
  private long outside(int number) {
    return Server.address(
        Math.floorMod(HashCommon.murmurHash3(number), booking.block().nodes()), number);
  }

  Stripes stripes() {
    return stripes;
  }

  /** The part of a call's time in which its rank waits for the disk. */
  long diskPs() {
    return booking.machine().network().hopPs();
  }

  List<CacheState.Span> spans(int sio) {
    return caches.getOrDefault(sio, List.of());
  }

  StorageSetup order() {
    return order;
  }

  @Override
  public Disk disk() {
    return disk;
  }

  Llio llio() {
    return order.llio();
  }

  StorageCosts costs() {
    return booking.machine().storage();
  }
}
