package org.fujizuka.storage.client;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.storage.file.AreaPath;
import org.fujizuka.storage.server.PerfCounters;
import org.fujizuka.storage.server.StorageActor;
import org.fujizuka.storage.server.StorageLayout;
import org.jspecify.annotations.Nullable;

/** The LLIO client of one node. It gives each of its ranks' file calls its time. */
public final class LlioClient extends StorageActor {
  /** A rank that waits in a call, which began with its wait for the disk. */
  private final class Caller {
    private final int rankIndex;
    private final long startPs = nowPs() - layout.diskPs();

    Caller(int rankIndex) {
      this.rankIndex = rankIndex;
    }

    long key(int handle) {
      return (long) rankIndex << Integer.SIZE | handle;
    }

    /** Returns the call's whole time. */
    private long answer(long callPs) {
      long endPs = nowPs() + Math.max(1, callPs - layout.diskPs());
      context.answerRank(rankIndex, endPs);
      return endPs - startPs;
    }

    void end(Area area, MetaOperation operation) {
      countMetadata(area, operation, answer(costs.metadataCallPs()));
    }

    /** Lets it go on, once it has copied so many bytes to or from the page cache. */
    void end(FileHandle handle, boolean write, long bytes, long copied) {
      readBytes += write ? 0 : bytes;
      writtenBytes += write ? bytes : 0;
      long picos = answer(costs.dataCallPs() + (long) (copied * costs.cachePsPerByte()));
      countData(handle.file, PerfCounters.Table.CALL, write, handle.isDirect(), bytes, picos);
    }
  }

  final int sio;
  final PageCache pages;
  private final StorageCosts.Client costs;
  private final Map<Long, NodeFile> files = new TreeMap<>();
  private final Long2ObjectMap<FileHandle> handles = new Long2ObjectOpenHashMap<>(2);
  private final @Nullable PerfCounters profile;
  private int mostOpen;
  private long readBytes;
  private long writtenBytes;

  public LlioClient(ServerContext context, StorageLayout layout) {
    super(context, layout);
    costs = layout.costs().client();
    sio = layout.sioOf(node());
    pages = new PageCache(this);
    profile = layout.llio().perf() ? new PerfCounters() : null;
  }

  int openFiles() {
    return handles.size();
  }

  @Override
  public void prompt(StorageMessage message) {
    if (!(message instanceof StorageMessage.Call called)) {
      load(((StorageSetup.LoadProgram) layout.order().task()).program());
      return;
    }
    Caller caller = new Caller(called.rankIndex());
    switch (called.call()) {
      case FileCall.Open open -> open(open, caller);
      case FileCall.Read read -> {
        FileHandle handle = handles.get(caller.key(read.handle()));
        handle.read(read, copied -> caller.end(handle, false, read.range().length(), copied));
      }
      case FileCall.Write write -> {
        FileHandle handle = handles.get(caller.key(write.handle()));
        handle.write(write, copied -> caller.end(handle, true, write.range().length(), copied));
      }
      case FileCall.Resize resize -> {
        FileHandle handle = handles.get(caller.key(resize.handle()));
        handle.resize(resize, () -> caller.end(handle.place.area(), MetaOperation.SETATTR));
      }
      case FileCall.OnFile call -> {
        long key = caller.key(call.handle());
        FileHandle handle =
            call.operation() == MetaOperation.CLOSE ? handles.remove(key) : handles.get(key);
        handle.apply(call, () -> caller.end(handle.place.area(), call.operation()));
      }
      case FileCall.OnPath call ->
          askKeeper(
              new Meta(call.operation(), call.area(), call.path(), null, node(), call.names()),
              () -> discard(call.freed(), () -> caller.end(call.area(), call.operation())));
      case FileCall.Discard call -> discard(call.file(), () -> caller.answer(0));
    }
  }

  /** Looks a file up at this node's SIO, which has a copy if it is common. */
  private void lookUpCopy(MetaOperation operation, Area area, Runnable then) {
    ask(layout.sio(sio), new Meta(operation, area, "", null, node(), 0), _ -> then.run());
  }

  /**
   * Reads the program: a common file from this node's SIO, and any other from the one SIO that
   * caches it.
   */
  private void load(Attributes program) {
    NodeFile file = new NodeFile(program);
    long startPs = nowPs();
    lookUpCopy(
        MetaOperation.STAT,
        file.id.isCommon() ? Area.LOCAL : Area.CACHE,
        () -> {
          long openedPs = nowPs();
          countMetadata(Area.CACHE, MetaOperation.OPEN, openedPs - startPs);
          new Transfer(
                  this,
                  file,
                  false,
                  false,
                  () -> {
                    countData(
                        file,
                        PerfCounters.Table.CALL,
                        false,
                        false,
                        file.size(),
                        nowPs() - openedPs);
                    context.finish();
                  })
              .start(List.of(new Piece(0, file.size())));
        });
  }

  private void open(FileCall.Open call, Caller caller) {
    FileCall.OnPath name = call.lookUp();
    FileId id = call.file().id();
    Runnable opened =
        () -> {
          FileHandle handle =
              new FileHandle(
                  this,
                  files.computeIfAbsent(id.number(), _ -> new NodeFile(call.file())),
                  new AreaPath(name.area(), name.path()),
                  call.mode());
          handles.put(caller.key(call.handle()), handle);
          mostOpen = Math.max(mostOpen, handles.size());
          handle.opened(call, () -> caller.end(name.area(), MetaOperation.OPEN));
        };
    if (id.isCommon()) {
      lookUpCopy(MetaOperation.OPEN, Area.LOCAL, opened);
    } else {
      askKeeper(new Meta(name.operation(), name.area(), name.path(), id, node(), 0), opened);
    }
  }

  /** Asks whoever keeps the area's names. The node itself knows the attributes in its own area. */
  void askKeeper(Meta meta, Runnable then) {
    if (meta.area() == Area.LOCAL
        && (meta.operation() == MetaOperation.STAT || meta.operation() == MetaOperation.GETATTR)) {
      then.run();
    } else {
      ask(
          meta.area() == Area.DIRECT ? layout.gioOf(node()) : layout.sio(sio),
          meta,
          _ -> then.run());
    }
  }

  /** Drops the data of a file that is gone. */
  private void discard(@Nullable Attributes freed, Runnable then) {
    if (freed == null) {
      then.run();
      return;
    }
    files.remove(freed.id().number());
    pages.cut(freed.id(), 0);
    cut(freed.id(), 0, freed.size(), then);
  }

  /**
   * Drops a file's data from an offset on: at the SIOs first, so that no write-back follows the
   * cut.
   */
  void cut(FileId file, long offset, long size, Runnable then) {
    Cut cut = new Cut(file, offset);
    askAll(
        file.area() == Area.DIRECT
            ? new long[0]
            : layout.stripes().siosOf(file, offset, size).mapToLong(layout::sio).toArray(),
        cut,
        () ->
            askAll(
                file.area().isTemporary() || offset >= size
                    ? new long[0]
                    : new long[] {layout.gioOf(node())},
                cut,
                then));
  }

  void countData(
      NodeFile file,
      PerfCounters.Table table,
      boolean write,
      boolean direct,
      long bytes,
      long picos) {
    if (profile != null && bytes > 0) {
      profile.countData(file.id.area(), table, write, direct, bytes, picos);
    }
  }

  private void countMetadata(Area area, MetaOperation operation, long picos) {
    if (profile != null) {
      profile.countMetadata(area, operation, picos);
    }
  }

  @Override
  public void report(Consumer<CacheState> out) {
    for (NodeFile file : files.values()) {
      List<Piece> unsent = pages.unsent(file);
      if (!unsent.isEmpty()) {
        out.accept(new CacheState.Unsent(file.id, unsent));
      }
    }
    out.accept(
        new CacheState.Usage(
            sio,
            readBytes,
            writtenBytes,
            mostOpen,
            profile == null ? new long[0] : profile.counters()));
  }
}
