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
 * A volume's metadata servers, all in one actor. Each server has its own queue, and directories are
 * hashed over them.
 */
public final class MetadataServer extends StorageActor {
  /** Counts the nodes and processes that have one file open. */
  private static final class Openers {
    final Map<Integer, Integer> byNode = new HashMap<>(2);
    int processes;
  }

  private final List<Device> queues;

  private final Map<FileId, Openers> openFiles = new HashMap<>();
  private final Map<String, String> exceededLimits = new TreeMap<>();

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
    useDevice(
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
    Openers openers = openFiles.computeIfAbsent(file, _ -> new Openers());
    openers.byNode.merge(meta.node(), change, (old, more) -> old + more == 0 ? null : old + more);
    openers.processes += change;
    StorageCosts.Limits limits = layout.costs().limits();
    if (openers.processes == 0) {
      openFiles.remove(file);
    } else if (openers.byNode.size() > limits.nodesOnAFile()
        || openers.processes > limits.processesOnAFile()) {
      exceededLimits.computeIfAbsent(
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

    exceededLimits.forEach((limit, text) -> out.accept(new CacheState.LimitExceeded(limit, text)));
  }
}
