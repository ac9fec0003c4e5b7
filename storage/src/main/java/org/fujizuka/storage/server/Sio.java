package org.fujizuka.storage.server;

import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Flush;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.protocol.storage.StorageSetup;

/**
 * A storage I/O node, with its SSD, its part of the temporary areas, and the second-layer cache.
 */
public final class Sio extends StorageActor {
  final int index;
  private final StorageCosts.Sio costs;
  private final Device ssd = new Device(context, "ssd", 1);
  private final Device metadata = new Device(context, "metadata", 1);

  private final SecondLayerCache cache;

  public Sio(ServerContext context, StorageLayout layout) {
    super(context, layout);
    index = layout.sioIndex(context.address());
    costs = layout.costs().sio();
    cache = new SecondLayerCache(this);
  }

  @Override
  public void onCallOrSignal(StorageMessage signal) {
    if (signal == StorageMessage.Signal.RESUME) {
      cache.resume();
    } else if (layout.setup().task() instanceof StorageSetup.CopyToSios task) {
      copy(task.files(), 0, 0);
    } else {
      cache.whenClean(context::finish);
    }
  }

  /** Copies the common files by reading them through the cache, one request after another. */
  private void copy(List<Attributes> files, int file, long offset) {
    if (file == files.size()) {
      context.finish();
      return;
    }
    Attributes copied = files.get(file);
    long end = Math.min(copied.size(), offset + layout.costs().client().requestBytes());
    cache.read(
        new Read(copied.id(), List.of(Piece.between(offset, end)), false),
        _ ->
            writeSsd(
                0,
                () ->
                    copy(
                        files,
                        end < copied.size() ? file : file + 1,
                        end < copied.size() ? end : 0)));
  }

  @Override
  void serve(Request request, Consumer<Reply> reply) {
    switch (request) {
      case Meta meta when meta.area() == Area.LOCAL ->
          useDevice(
              metadata,
              (double) costPs(costs.metadata(), meta.operation()),
              () -> reply.accept(Reply.DONE));
      case Meta meta ->
          useDevice(
              metadata,
              (double) costs.metadata().lookupPs(),
              () -> ask(layout.gioOf(node()), meta, reply));
      case Write write when write.file().area().isTemporary() ->
          writeSsd(Piece.bytes(write.pieces()), () -> reply.accept(Reply.DONE));
      case Write write -> cache.write(write, reply);
      case Read read when read.file().area().isTemporary() ->
          readSsd(Piece.bytes(read.ranges()), () -> reply.accept(Reply.of(read.ranges())));
      case Read read -> cache.read(read, reply);
      case Cut cut when cut.file().area().isTemporary() ->
          writeSsd(0, () -> reply.accept(Reply.DONE));
      case Cut cut -> cache.cut(cut, reply);
      case Flush flush -> cache.flush(flush.file(), () -> reply.accept(Reply.DONE));
    }
  }

  void writeSsd(long bytes, Runnable then) {
    useSsd(bytes * costs.ssd().writePsPerByte(), then);
  }

  void readSsd(long bytes, Runnable then) {
    useSsd(bytes * costs.ssd().readPsPerByte(), then);
  }

  private void useSsd(double transferPs, Runnable then) {
    context.recordSsdTime((long) (costs.ssdAccessPs() + transferPs));
    useDevice(ssd, costs.ssdAccessPs() + transferPs, then);
  }

  @Override
  public void report(Consumer<CacheState> out) {

    cache.report(out);
  }
}
