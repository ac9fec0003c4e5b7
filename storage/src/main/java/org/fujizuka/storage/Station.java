package org.fujizuka.storage;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.function.Consumer;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;

/** What all storage actors share: requests and their replies, and work that ends later. */
public abstract class Station implements Server {
  final ServerContext context;
  final LaunchStorage storage;
  private final Int2ObjectMap<Consumer<StorageMessage.Answer>> asked =
      new Int2ObjectOpenHashMap<>(2);
  private final Int2ObjectMap<Runnable> due = new Int2ObjectOpenHashMap<>(2);
  private int tickets;

  Station(ServerContext context, LaunchStorage storage) {
    this.context = context;
    this.storage = storage;
  }

  void serve(Request request, Consumer<Reply> reply) {
    throw new IllegalStateException("no server for " + request);
  }

  /** A rank's call, or a signal. */
  void prompt(StorageMessage message) {
    throw new IllegalStateException("no server for " + message);
  }

  @Override
  public final void receive(StorageMessage message) {
    switch (message) {
      case StorageMessage.Due done -> due.remove(done.ticket()).run();
      case StorageMessage.Answer answer -> asked.remove(answer.ticket()).accept(answer);
      case StorageMessage.Ask ask -> onAsk(ask.from(), ask.ticket(), ask.request());
      case StorageMessage.Call _, StorageMessage.Signal _ -> prompt(message);
    }
  }

  private void onAsk(long from, int ticket, Request request) {
    long arrivalPs = nowPs();
    serve(
        request,
        reply ->
            context.send(
                from,
                headerBytes() * (1L + reply.names()) + reply.bytes(),
                new StorageMessage.Answer(ticket, nowPs() - arrivalPs, reply)));
  }

  private int headerBytes() {
    return storage.costs().client().headerBytes();
  }

  @Override
  public void report(Consumer<CacheState> out) {}

  final void ask(long address, Request request, Consumer<Reply> then) {
    askTimed(address, request, answer -> then.accept(answer.reply()));
  }

  final void askTimed(long address, Request request, Consumer<StorageMessage.Answer> then) {
    asked.put(++tickets, then);
    long payload = request instanceof StorageMessage.Write write ? Piece.bytes(write.pieces()) : 0;
    context.send(
        address,
        headerBytes() + payload,
        new StorageMessage.Ask(context.address(), tickets, request));
  }

  /** Asks several servers at once, and goes on when all have replied. */
  final void askAll(long[] addresses, Request request, Runnable then) {
    int[] missing = {addresses.length};
    for (long address : addresses) {
      ask(
          address,
          request,
          _ -> {
            if (--missing[0] == 0) {
              then.run();
            }
          });
    }
    if (addresses.length == 0) {
      then.run();
    }
  }

  final void at(long picos, Runnable then) {
    due.put(++tickets, then);
    context.remind(picos, new StorageMessage.Due(tickets));
  }

  /** Goes on once a device has done some work. */
  final void after(Device device, double picos, Runnable then) {
    at(device.serve(nowPs(), picos), then);
  }

  final long nowPs() {
    return context.nowPs();
  }

  final int node() {
    return Server.node(context.address());
  }

  static long costPs(StorageCosts.Metadata costs, MetaOperation operation) {
    return switch (operation) {
      case CREATE, MKDIR, RENAME, LINK -> costs.createPs();
      case UNLINK, RMDIR -> costs.removePs();
      default -> costs.lookupPs();
    };
  }
}
