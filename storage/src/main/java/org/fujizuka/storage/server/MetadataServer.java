package org.fujizuka.storage.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.storage.file.AreaPath;
import org.fujizuka.storage.file.FileNumbers;

/**
 * A volume's metadata servers. Each has its own queue and some of the directories; one actor stands
 * for all.
 */
public final class MetadataServer extends StorageActor {
  /** Who has one file open. */
  private static final class Crowd {
    final Map<Integer, Integer> byNode = new HashMap<>(2);
    int processes;
  }

  private final List<Device> queues;

  private final Map<FileId, Crowd> crowds = new HashMap<>();
  private final Map<String, String> excesses = new TreeMap<>();

  public MetadataServer(ServerContext context, StorageLayout layout, StorageCosts.Volume volume) {
    super(context, layout);
    queues =
        IntStream.range(0, volume.metadataServers())
            .mapToObj(server -> new Device(context, "server " + server, 1))
            .toList();
  }

  @Override
  void serve(Request request, Consumer<Reply> reply) {
    Meta meta = (Meta) request;
    Device queue =
        queues.get(Math.floorMod(FileNumbers.of(AreaPath.parent(meta.path()), 0), queues.size()));
    after(
        queue,
        (double) costPs(layout.costs().fefs().metadata(), meta.operation()),
        () -> reply.accept(apply(meta)));
  }

  private Reply apply(Meta meta) {
    FileId file = meta.file();
    if (file != null && meta.area() != Area.DIRECT) {
      switch (meta.operation()) {
        case OPEN, CREATE -> count(file, meta, 1);
        case CLOSE -> count(file, meta, -1);
        default -> {}
      }
    }
    return new Reply(0, meta.names());
  }

  private void count(FileId file, Meta meta, int change) {
    Crowd crowd = crowds.computeIfAbsent(file, _ -> new Crowd());
    crowd.byNode.merge(meta.node(), change, (old, more) -> old + more == 0 ? null : old + more);
    crowd.processes += change;
    StorageCosts.Limits limits = layout.costs().limits();
    if (crowd.processes == 0) {
      crowds.remove(file);
    } else if (crowd.byNode.size() > limits.nodesOnAFile()
        || crowd.processes > limits.processesOnAFile()) {
      excesses.computeIfAbsent(
          "sharing",
          _ ->
              new AreaPath(meta.area(), meta.path())
                  + " is open on more than "
                  + limits.nodesOnAFile()
                  + " nodes or in more than "
                  + limits.processesOnAFile()
                  + " processes, LLIO's limit, past which Fugaku may fail the job. Use several"
                  + " files, /2ndfs, or llio_transfer for one that is only read.");
    }
  }

  @Override
  public void report(Consumer<CacheState> out) {

    excesses.forEach((limit, text) -> out.accept(new CacheState.LimitExceeded(limit, text)));
  }
}
