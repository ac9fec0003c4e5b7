package org.fujizuka.storage;

import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.config.storage.Area;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.storage.client.LlioClient;
import org.fujizuka.storage.server.Gio;
import org.fujizuka.storage.server.MetadataServer;
import org.fujizuka.storage.server.ObjectServer;
import org.fujizuka.storage.server.Sio;
import org.fujizuka.storage.server.StorageLayout;

/** The storage of one launch, as the actors see it: it creates each server and client on demand. */
public final class LaunchStorage implements StorageSystem {
  private final Placement placement;
  private final StorageSetup setup;
  private final Disk disk;
  private final StorageLayout layout;

  public LaunchStorage(JobResources resources, Placement placement, StorageSetup setup, Disk disk) {
    this.placement = placement;
    this.setup = setup;
    this.disk = disk;
    layout = new StorageLayout(resources, setup);
  }

  @Override
  public Server start(ServerContext context) {
    return switch (Server.number(context.address())) {
      case Server.CLIENT -> new LlioClient(context, layout);
      case Server.SIO -> new Sio(context, layout);
      case Server.GIO -> new Gio(context, layout);
      case Server.FEFS -> new MetadataServer(context, layout, layout.costs().fefs().cached());
      case Server.FEFS + 1 -> new MetadataServer(context, layout, layout.costs().fefs().direct());
      default ->
          new ObjectServer(
              context,
              layout,
              layout
                  .costs()
                  .fefs()
                  .of(
                      Server.number(context.address()) < layout.firstObjectServer(Area.DIRECT)
                          ? Area.CACHE
                          : Area.DIRECT));
    };
  }

  @Override
  public boolean startsRanks() {
    return setup.task() instanceof StorageSetup.RunRanks;
  }

  @Override
  public boolean hasTransfer(long address) {
    return switch (setup.task()) {
      case StorageSetup.RunRanks _ -> false;
      case StorageSetup.LoadProgram _ ->
          Server.number(address) == Server.CLIENT && placement.ranksOn(Server.node(address)) > 0;
      case StorageSetup.CopyToSios _ -> layout.sioIndex(address) >= 0;
      case StorageSetup.WriteBack _ -> resumes(address);
    };
  }

  @Override
  public boolean resumes(long address) {
    return !setup.caches().isEmpty()
        && layout.spans(layout.sioIndex(address)).stream().anyMatch(CacheState.Span::dirty);
  }

  @Override
  public long resumePs() {
    return setup.resumePs();
  }

  @Override
  public long addedCacheBytes() {
    return Math.max(0, layout.llio().nodeCacheBytes() - layout.costs().defaults().nodeCacheBytes());
  }

  @Override
  public Disk disk() {
    return disk;
  }
}
