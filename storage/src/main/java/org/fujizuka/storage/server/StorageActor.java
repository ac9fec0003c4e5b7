package org.fujizuka.storage.server;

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

/**
 * The base of the storage servers and the LLIO client. It matches replies to requests and runs
 * timers, so that a subclass can say what follows each step with a callback.
 */
public abstract class StorageActor implements Server {
  public final ServerContext context;
  public final StorageLayout layout;
  private final Int2ObjectMap<Consumer<StorageMessage.Answer>> awaitedReplies =
      new Int2ObjectOpenHashMap<>(2);
  private final Int2ObjectMap<Runnable> timers = new Int2ObjectOpenHashMap<>(2);
  private int lastTicket;

  public StorageActor(ServerContext context, StorageLayout layout) {
    this.context = context;
    this.layout = layout;
  }

  /** Handles another actor's request, and calls {@code reply} when the work is done. */
  void serve(Request request, Consumer<Reply> reply) {
    throw new IllegalStateException("no server for " + request);
  }

  /** Handles a rank's call, or a signal from the launch. */
  public void onCallOrSignal(StorageMessage message) {
    throw new IllegalStateException("no server for " + message);
  }

  @Override
  public final void receive(StorageMessage message) {
    switch (message) {
      case StorageMessage.Due done -> timers.remove(done.ticket()).run();
      case StorageMessage.Answer answer -> awaitedReplies.remove(answer.ticket()).accept(answer);
      case StorageMessage.Ask ask -> onAsk(ask.from(), ask.ticket(), ask.request());
      case StorageMessage.Call _, StorageMessage.Signal _ -> onCallOrSignal(message);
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
    return layout.costs().client().headerBytes();
  }

  @Override
  public void report(Consumer<CacheState> out) {}

  public final void ask(long address, Request request, Consumer<Reply> then) {
    askTimed(address, request, answer -> then.accept(answer.reply()));
  }

  public final void askTimed(long address, Request request, Consumer<StorageMessage.Answer> then) {
    awaitedReplies.put(++lastTicket, then);
    long payload = request instanceof StorageMessage.Write write ? Piece.bytes(write.pieces()) : 0;
    context.send(
        address,
        headerBytes() + payload,
        new StorageMessage.Ask(context.address(), lastTicket, request));
  }

  /** Sends a request to several servers at once, and runs {@code then} when all have replied. */
  public final void askAll(long[] addresses, Request request, Runnable then) {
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

  public final void runAt(long picos, Runnable then) {
    timers.put(++lastTicket, then);
    context.remind(picos, new StorageMessage.Due(lastTicket));
  }

  /** Queues some work on a device, and runs {@code then} when the device has done it. */
  public final void useDevice(Device device, double picos, Runnable then) {
    runAt(device.serve(nowPs(), picos), then);
  }

  public final long nowPs() {
    return context.nowPs();
  }

  public final int node() {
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
