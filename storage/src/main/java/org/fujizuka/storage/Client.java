package org.fujizuka.storage;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fujizuka.actors.Server;
import org.fujizuka.actors.ServerContext;
import org.fujizuka.config.Area;
import org.fujizuka.config.StorageCosts;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileCall;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.MetaOperation;
import org.fujizuka.protocol.Piece;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageOrder;
import org.jspecify.annotations.Nullable;

/** The LLIO client of one node. It keeps the names of the node-local area itself. */
final class Client extends Station {
  /** A rank that waits in a call. */
  final class Caller {
    private final int rankIndex;
    private final FileCall call;
    private final long startPs = nowPs();
    private Place place = new Place(Area.DIRECT, "");

    private Caller(int rankIndex, FileCall call) {
      this.rankIndex = rankIndex;
      this.call = call;
    }

    void fail(FileFault fault) {
      end(fault, FileResult.of(0), 0, 0);
    }

    /** Lets it go on, once it has copied so many bytes to or from the page cache. */
    void end(@Nullable FileFault fault, FileResult result, long bytes, long copied) {
      StorageCosts.Client costs = storage.costs().client();
      boolean moves = call instanceof FileCall.Read || call instanceof FileCall.Write;
      long endPs =
          nowPs()
              + (moves ? costs.dataCallPs() : costs.metadataCallPs())
              + (long) (copied * costs.cachePsPerByte());
      count(call, place.area(), fault == null ? bytes : 0, endPs - startPs);
      context.answerRank(
          rankIndex,
          endPs,
          fault == null
              ? result
              : new FileResult(fault, 0, null, List.of(Remedies.of(fault, place.area(), storage))));
    }
  }

  final int sio;
  final PageCache pages;
  private final Map<Long, NodeFile> files = new TreeMap<>();
  private final Int2ObjectMap<Handle> handles = new Int2ObjectOpenHashMap<>(2);
  private final Map<Integer, Integer> openByRank = new TreeMap<>();
  private final @Nullable Profile profile;
  private @Nullable Namespace local;
  private int lastHandle;
  private int mostOpen;
  private long readBytes;
  private long writtenBytes;

  Client(ServerContext context, LaunchStorage storage) {
    super(context, storage);
    sio = storage.sioOf(node());
    pages = new PageCache(this);
    profile = storage.llio().perf() ? new Profile() : null;
  }

  private Namespace local() {
    if (local == null) {
      local = new Namespace(storage, Area.LOCAL, node());
    }
    return local;
  }

  int openFiles() {
    return handles.size();
  }

  @Override
  void prompt(StorageMessage message) {
    if (!(message instanceof StorageMessage.Call called)) {
      load((StorageOrder.Load) storage.order().task());
      return;
    }
    Caller caller = new Caller(called.rankIndex(), called.call());
    try {
      switch (called.call()) {
        case FileCall.Open open -> open(open, caller);
        case FileCall.Read read -> handle(read.handle(), caller).read(read, caller);
        case FileCall.Write write -> handle(write.handle(), caller).write(write, caller);
        case FileCall.OnFile call -> onFile(call, caller);
        case FileCall.OnPath call -> onPath(call, caller);
      }
    } catch (InvalidPathException unfit) {
      caller.fail(FileFault.EINVAL);
    }
  }

  /**
   * Reads the program: a common file from this node's SIO, and any other from the one SIO that
   * caches it.
   */
  private void load(StorageOrder.Load program) {
    Attributes common = storage.common(new Place(Area.CACHE, program.path()));

    NodeFile file =
        new NodeFile(
            common != null
                ? common
                : new Attributes(LaunchStorage.program(program.path()), "", 0, program.bytes(), 0));
    long startPs = nowPs();
    ask(
        storage.sio(sio),
        new Meta(MetaOperation.STAT, common != null ? Area.LOCAL : Area.CACHE, "", "", 0, 0, 0),
        _ -> {
          long openedPs = nowPs();
          if (profile != null) {
            profile.countMetadata(Area.CACHE, MetaOperation.OPEN, openedPs - startPs);
          }
          new Transfer(
                  this,
                  file,
                  false,
                  false,
                  _ -> {
                    countData(
                        file, Profile.Table.CALL, false, false, file.size(), nowPs() - openedPs);
                    context.finish();
                  })
              .start(List.of(Piece.stored(0, file.size())));
        });
  }

  private Handle handle(int number, Caller caller) {
    Handle handle = handles.get(number);
    caller.place = handle.place;
    return handle;
  }

  private void open(FileCall.Open call, Caller caller) {
    Place place = Place.of(storage.order().mounts(), call.path());
    caller.place = place;
    Attributes common = storage.common(place);
    int number = ++lastHandle;
    Consumer<Attributes> opened =
        attributes -> {
          Handle handle =
              new Handle(
                  this,
                  files.computeIfAbsent(attributes.id().number(), _ -> new NodeFile(attributes)),
                  place,
                  call,
                  number);
          handles.put(number, handle);
          openByRank.merge(caller.rankIndex, 1, Integer::sum);
          mostOpen = Math.max(mostOpen, handles.size());
          handle.opened(attributes, () -> caller.end(null, FileResult.of(number), 0, 0));
        };
    if (openByRank.getOrDefault(caller.rankIndex, 0) >= storage.llio().openFiles()) {
      caller.fail(FileFault.EMFILE);
    } else if (common != null && call.write()) {
      caller.fail(FileFault.EBUSY);
    } else if (common != null) {
      ask(
          storage.sio(sio),
          new Meta(MetaOperation.OPEN, Area.LOCAL, "", "", 0, 0, 0),
          _ -> opened.accept(common));
    } else {
      MetaOperation operation =
          call.exclusive()
              ? MetaOperation.CREATE_NEW
              : call.create() ? MetaOperation.CREATE : MetaOperation.OPEN;
      askKeeper(
          operation,
          place,
          "",
          0,
          sio,
          number,
          reply -> {
            if (reply.fault() != null) {
              caller.fail(reply.fault());
            } else {
              opened.accept(requireNonNull(reply.attributes()));
            }
          });
    }
  }

  private void onFile(FileCall.OnFile call, Caller caller) {
    Handle handle = handle(call.handle(), caller);
    if (call.operation() == MetaOperation.CLOSE) {
      handles.remove(call.handle());
      openByRank.merge(caller.rankIndex, -1, Integer::sum);
    }
    handle.apply(call, caller);
  }

  private void onPath(FileCall.OnPath call, Caller caller) {
    Place place = Place.of(storage.order().mounts(), call.path());
    caller.place = place;
    boolean renames = call.operation() == MetaOperation.RENAME;
    Place other = renames ? Place.of(storage.order().mounts(), call.other()) : place;
    if (other.area() != place.area()) {
      caller.fail(FileFault.EXDEV);
    } else if ((renames || call.operation() == MetaOperation.UNLINK)
        && (storage.common(place) != null || storage.common(other) != null)) {
      caller.fail(FileFault.EBUSY);
    } else {
      askKeeper(
          call.operation(),
          place,
          other.path(),
          0,
          0,
          0,
          reply -> {
            Attributes file = reply.attributes();
            NodeFile here = file == null ? null : files.get(file.id().number());
            long value =
                file == null
                    ? reply.value()
                    : Math.max(file.size(), here == null ? 0 : here.writtenEnd);
            caller.end(reply.fault(), new FileResult(null, value, null, reply.names()), 0, 0);
          });
    }
  }

  /** Asks whoever keeps the area's names, and drops the data of a file that is gone after that. */
  void askKeeper(
      MetaOperation operation,
      Place place,
      String other,
      long file,
      long value,
      int handle,
      Consumer<Reply> then) {
    Meta meta =
        new Meta(
            operation,
            place.area(),
            place.path(),
            other,
            file,
            value,
            Server.address(node(), handle));
    Consumer<Reply> free =
        reply -> {
          Attributes freed = reply.freed();
          if (freed == null) {
            then.accept(reply);
            return;
          }
          files.remove(freed.id().number());
          pages.cut(freed.id(), 0);
          cut(freed.id(), 0, freed.size(), () -> then.accept(reply));
        };
    if (place.area() != Area.LOCAL) {
      ask(place.area() == Area.DIRECT ? storage.gioOf(node()) : storage.sio(sio), meta, free);
      return;
    }
    Reply reply = local().apply(meta);
    if (operation == MetaOperation.STAT || operation == MetaOperation.GETATTR) {
      then.accept(reply);
    } else {
      ask(storage.sio(sio), meta, _ -> free.accept(reply));
    }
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
            : storage.sios(file, offset, size).mapToLong(storage::sio).toArray(),
        cut,
        () ->
            askAll(
                file.area().isTemporary() || offset >= size
                    ? new long[0]
                    : new long[] {storage.gioOf(node())},
                cut,
                then));
  }

  /** Whether a file may reach this far. The SIOs have the last word on the shared area. */
  boolean makeRoom(NodeFile file, long end) {
    if (end <= file.size() || !file.id.area().isTemporary()) {
      return true;
    }
    if (file.id.area() == Area.SHARED) {
      return end <= storage.perSio(storage.llio().sharedBytes()) * file.id.stripes();
    }
    if (local().bytes() + end - file.size() > storage.llio().localBytes()) {
      return false;
    }
    local().grow(file.id, end);
    return true;
  }

  void countData(
      NodeFile file, Profile.Table table, boolean write, boolean direct, long bytes, long picos) {
    if (profile != null && bytes > 0) {
      profile.countData(file.id.area(), table, write, direct, bytes, picos);
    }
  }

  private void count(FileCall call, Area area, long bytes, long picos) {
    switch (call) {
      case FileCall.Read read -> {
        readBytes += bytes;
        countCall(handles.get(read.handle()), false, bytes, picos);
      }
      case FileCall.Write write -> {
        writtenBytes += bytes;
        countCall(handles.get(write.handle()), true, bytes, picos);
      }
      case FileCall.Open _ -> countMetadata(area, MetaOperation.OPEN, picos);
      case FileCall.OnFile onFile -> countMetadata(area, onFile.operation(), picos);
      case FileCall.OnPath onPath -> countMetadata(area, onPath.operation(), picos);
    }
  }

  private void countCall(Handle handle, boolean write, long bytes, long picos) {
    countData(handle.file, Profile.Table.CALL, write, handle.isDirect(), bytes, picos);
  }

  private void countMetadata(Area area, MetaOperation operation, long picos) {
    if (profile != null) {
      profile.countMetadata(area, operation, picos);
    }
  }

  @Override
  public void report(Consumer<Remains> out) {
    if (local != null) {
      out.accept(local.listing());
    }
    for (NodeFile file : files.values()) {
      List<Piece> unsent = pages.unsent(file);
      if (!unsent.isEmpty()) {
        out.accept(new Remains.Contents(Remains.Layer.NODE, file.id, unsent));
      }
    }
    out.accept(
        new Remains.Usage(
            sio,
            readBytes,
            writtenBytes,
            mostOpen,
            profile == null ? new long[0] : profile.counters()));
  }
}
