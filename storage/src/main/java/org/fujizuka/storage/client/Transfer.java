package org.fujizuka.storage.client;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.Extents;
import org.fujizuka.storage.server.Device;
import org.fujizuka.storage.server.PerfCounters;
import org.fujizuka.storage.server.StorageLayout;

/**
 * Moves ranges of one file between a node and its servers. The ranges are cut into batches of at
 * most one request's size, of which a few are in flight at a time. Each batch is copied by the
 * calling core and split among the SIOs by its stripes.
 */
final class Transfer {
  private final LlioClient client;
  private final StorageLayout layout;
  private final NodeFile file;
  private final boolean write;
  private final boolean direct;
  private final Runnable then;
  private final Extents left = new Extents();

  private final Device core = new Device();
  private int batches;

  Transfer(LlioClient client, NodeFile file, boolean write, boolean direct, Runnable then) {
    this.client = client;
    this.file = file;
    this.write = write;
    this.direct = direct;
    this.then = then;
    layout = client.layout;
  }

  void start(List<Piece> pieces) {
    pieces.forEach(left::put);
    proceed();
  }

  private void proceed() {
    StorageCosts.Client costs = layout.costs().client();
    while (batches < costs.requestsInFlight() && !left.isEmpty()) {
      batches++;
      List<Piece> batch = left.take(costs.requestBytes());
      double copyPs = Piece.bytes(batch) * costs.psPerByte();
      if (write) {
        client.useDevice(core, copyPs, () -> send(batch, this::finishBatch));
      } else {
        send(batch, () -> client.useDevice(core, copyPs, this::finishBatch));
      }
    }
    if (batches == 0) {
      then.run();
    }
  }

  private void finishBatch() {
    batches--;
    proceed();
  }

  private void send(List<Piece> batch, Runnable done) {
    Map<Integer, List<Piece>> bySio = new LinkedHashMap<>(2);
    for (Piece piece : batch) {
      for (long at = piece.offset(); at < piece.end(); at = layout.stripes().end(file.id, at)) {
        bySio
            .computeIfAbsent(
                file.id.isCommon() ? client.sio : layout.stripes().sioAt(file.id, at),
                _ -> new ArrayList<>(1))
            .add(Piece.between(at, Math.min(piece.end(), layout.stripes().end(file.id, at))));
      }
    }
    int[] missing = {bySio.size()};
    long sentPs = client.nowPs();
    bySio.forEach(
        (sio, pieces) -> {
          if (write && file.id.area() == Area.CACHE) {
            file.unsynced.add((int) sio);
          }
          long bytes = Piece.bytes(pieces);
          client.askTimed(
              file.id.area() == Area.DIRECT ? layout.gioOf(client.node()) : layout.sio(sio),
              write
                  ? new Write(file.id, List.copyOf(pieces), direct)
                  : new Read(file.id, List.copyOf(pieces), direct),
              answer -> {
                client.countData(
                    file,
                    PerfCounters.Table.NETWORK,
                    write,
                    direct,
                    bytes,
                    client.nowPs() - sentPs - answer.heldPs());

                if (--missing[0] == 0) {
                  done.run();
                }
              });
        });
  }
}
