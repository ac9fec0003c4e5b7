package org.fujizuka.storage.server;

import java.util.function.Consumer;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;

/**
 * A global I/O node: it passes requests between the Tofu network and FEFS, with a queue for each
 * direction and one for metadata.
 */
public final class Gio extends StorageActor {
  private final Device outward = new Device(context, "outward", 1);
  private final Device inward = new Device(context, "inward", 1);
  private final Device metadata = new Device(context, "metadata", 1);

  public Gio(ServerContext context, StorageLayout layout) {
    super(context, layout);
  }

  @Override
  void serve(Request request, Consumer<Reply> reply) {
    switch (request) {
      case Meta meta ->
          useDevice(
              metadata,
              (double) costPs(costs(meta.area()), meta.operation()),
              () -> ask(layout.metadataServer(meta.area()), meta, reply));
      case Write write ->
          useDevice(
              outward,
              Piece.bytes(write.pieces()) * rates(write.file()).writePsPerByte(),
              () -> ask(layout.objectServer(write.file()), write, reply));
      case Read read ->
          ask(
              layout.objectServer(read.file()),
              read,
              data ->
                  useDevice(
                      inward,
                      data.bytes() * rates(read.file()).readPsPerByte(),
                      () -> reply.accept(data)));
      case Cut cut -> ask(layout.objectServer(cut.file()), cut, reply);
      default -> super.serve(request, reply);
    }
  }

  private StorageCosts.Metadata costs(Area area) {
    StorageCosts.Gio gio = layout.costs().gio();
    return switch (area) {
      case LOCAL, SHARED -> gio.shared();
      case CACHE -> gio.cache();
      case DIRECT -> gio.direct();
    };
  }

  private StorageCosts.Rates rates(FileId file) {
    return layout.costs().fefs().of(file.area()).gio();
  }
}
