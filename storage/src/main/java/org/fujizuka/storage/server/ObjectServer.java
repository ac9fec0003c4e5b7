package org.fujizuka.storage.server;

import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.Piece;

/** One of a volume's object servers. A request waits for the first of its disks to be free. */
public final class ObjectServer extends StorageActor {
  private final Device disks;

  public ObjectServer(ServerContext context, StorageLayout layout, StorageCosts.Volume volume) {
    super(context, layout);
    long count =
        Math.round(
            layout.costs().fefs().diskPsPerByte() / volume.psPerByte() / volume.objectServers());
    disks = new Device(context, "disks", Math.clamp(count, 1, 1 << 10));
  }

  @Override
  void serve(Request request, Consumer<Reply> reply) {
    switch (request) {
      case Write write -> onDisk(write.pieces(), () -> reply.accept(Reply.DONE));
      case Read read -> onDisk(read.ranges(), () -> reply.accept(Reply.of(read.ranges())));
      case Cut _ -> onDisk(List.of(), () -> reply.accept(Reply.DONE));
      default -> super.serve(request, reply);
    }
  }

  private void onDisk(List<Piece> pieces, Runnable then) {
    StorageCosts.Fefs fefs = layout.costs().fefs();
    useDevice(disks, fefs.diskAccessPs() + Piece.bytes(pieces) * fefs.diskPsPerByte(), then);
  }
}
