package org.fujizuka.storage;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.fujizuka.config.Area;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileCall;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.HostAnswer;
import org.fujizuka.protocol.HostQuestion;
import org.fujizuka.protocol.MetaOperation;
import org.fujizuka.protocol.Piece;
import org.fujizuka.protocol.StorageMessage.Flush;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.jspecify.annotations.Nullable;

/** A rank's open file, and the calls on it. Each waits for the file's turn on this node. */
final class Handle {
  final NodeFile file;
  final Place place;
  private final Client client;
  private final PageCache pages;
  private final FileCall.Open mode;
  private final int number;

  Handle(Client client, NodeFile file, Place place, FileCall.Open mode, int number) {
    this.client = client;
    this.file = file;
    this.place = place;
    this.mode = mode;
    this.number = number;
    pages = client.pages;
  }

  boolean isDirect() {
    return mode.direct();
  }

  /** Asks the keeper of the name, and takes note of the attributes that come back. */
  private void tell(MetaOperation operation, long value, Consumer<Reply> then) {
    if (file.id.isCommon()) {
      then.accept(Reply.DONE);
      return;
    }
    client.askKeeper(
        operation,
        place,
        "",
        file.id.number(),
        value,
        number,
        reply -> {
          boolean changes =
              operation == MetaOperation.APPEND
                  || operation == MetaOperation.TRUNCATE
                  || ((operation == MetaOperation.SYNC || operation == MetaOperation.CLOSE)
                      && value >= 0);
          adopt(requireNonNull(reply.attributes()), changes ? 1 : 0);
          then.accept(reply);
        });
  }

  /** Cached data is stale if the version has risen by more than this node's own changes. */
  private void adopt(Attributes latest, int ownChanges) {
    if (latest.version() > file.known.version() + ownChanges) {
      pages.forget(file);
    }
    if (latest.version() > file.known.version()) {
      file.known = latest;
    }
  }

  void opened(Attributes attributes, Runnable then) {
    file.turns.take(
        release -> {
          adopt(attributes, 0);
          Runnable done =
              () -> {
                then.run();
                release.run();
              };
          if (mode.truncate() && file.size() > 0) {
            truncate(0, done);
          } else {
            done.run();
          }
        });
  }

  void write(FileCall.Write call, Client.Caller caller) {
    file.turns.take(
        release -> {
          if (call.offset() != FileCall.APPEND) {
            writeAt(call.offset(), call, caller, release);
          } else if (place.area() == Area.LOCAL) {
            writeAt(file.size(), call, caller, release);
          } else {
            publish(
                MetaOperation.APPEND,
                call.bytes(),
                reply -> writeAt(reply.value(), call, caller, release));
          }
        });
  }

  /** An append has to land behind what this node has written. */
  private void publish(MetaOperation operation, long value, Consumer<Reply> then) {
    if (file.writtenEnd > file.known.size()) {
      tell(MetaOperation.SYNC, file.writtenEnd, _ -> tell(operation, value, then));
    } else {
      tell(operation, value, then);
    }
  }

  private void writeAt(long offset, FileCall.Write call, Client.Caller caller, Runnable release) {
    Piece piece = new Piece(offset, call.bytes(), call.data(), false);
    if (!client.makeRoom(file, piece.end())) {
      caller.fail(FileFault.ENOSPC);
      release.run();
      return;
    }
    boolean grows = piece.end() > file.known.size();
    file.writtenEnd = Math.max(file.writtenEnd, piece.end());
    pages.write(
        file,
        piece,
        mode,
        copied -> {
          Runnable done =
              () -> {
                caller.end(file.takeFault(), FileResult.of(offset), piece.length(), copied);
                release.run();
              };
          if (mode.coherent() && grows) {
            tell(MetaOperation.SYNC, piece.end(), _ -> done.run());
          } else {
            done.run();
          }
        });
  }

  void read(FileCall.Read call, Client.Caller caller) {
    file.turns.take(
        release -> {
          if (call.offset() + call.bytes() > file.size()) {
            tell(MetaOperation.GETATTR, 0, _ -> readKnown(call, caller, release));
          } else {
            readKnown(call, caller, release);
          }
        });
  }

  private void readKnown(FileCall.Read call, Client.Caller caller, Runnable release) {
    long bytes = Math.clamp(file.size() - call.offset(), 0, call.bytes());
    if (bytes == 0) {
      caller.end(null, FileResult.of(0), 0, 0);
      release.run();
      return;
    }
    pages.read(
        file,
        Piece.stored(call.offset(), call.offset() + bytes),
        mode,
        (pieces, copied) -> {
          byte[] data = call.real() ? new byte[(int) bytes] : null;
          FileFault fault = data == null ? null : assemble(pieces, call.offset(), data);
          caller.end(fault, new FileResult(null, bytes, data, List.of()), bytes, copied);
          release.run();
        });
  }

  private @Nullable FileFault assemble(List<Piece> pieces, long offset, byte[] into) {
    for (Piece piece : pieces) {
      byte[] data = piece.data();
      long kept = Math.min(piece.end(), file.known.keptBytes()) - piece.offset();
      if (piece.stored() && kept > 0 && !file.known.origin().isEmpty()) {
        HostAnswer host =
            client
                .storage
                .host()
                .ask(
                    new HostQuestion(
                        HostQuestion.Kind.READ,
                        place.area(),
                        client.node(),
                        file.known.origin(),
                        piece.offset(),
                        (int) kept));
        if (host.fault() != null) {
          return host.fault();
        }
        data = host.data();
      }
      if (data != null) {
        System.arraycopy(data, 0, into, (int) (piece.offset() - offset), data.length);
      }
    }
    return null;
  }

  void apply(FileCall.OnFile call, Client.Caller caller) {
    file.turns.take(
        release -> {
          LongConsumer done =
              value -> {
                caller.end(file.takeFault(), FileResult.of(value), 0, 0);
                release.run();
              };
          switch (call.operation()) {
            case SYNC, CLOSE -> settle(call.operation(), () -> done.accept(0));
            case TRUNCATE -> truncate(call.value(), () -> done.accept(0));
            case GETATTR -> tell(MetaOperation.GETATTR, 0, _ -> done.accept(file.size()));
            default -> {
              file.fault = file.id.isCommon() ? FileFault.EBUSY : file.fault;
              // Whoever takes a lock next must see what was written under it.
              settle(
                  MetaOperation.SYNC,
                  false,
                  () -> tell(call.operation(), 0, reply -> done.accept(reply.value())));
            }
          }
        });
  }

  private void settle(MetaOperation operation, Runnable then) {
    settle(
        operation,
        operation == MetaOperation.SYNC || (mode.write() && !client.storage.llio().asyncClose()),
        then);
  }

  /** Sends the cached writes, waits for their write-back if asked to, and makes them known. */
  private void settle(MetaOperation operation, boolean toFefs, Runnable then) {
    pages.flush(
        file,
        () -> {
          long[] sios =
              toFefs
                  ? file.unsynced.intStream().mapToLong(client.storage::sio).toArray()
                  : new long[0];
          if (toFefs) {
            file.unsynced.clear();
          }
          client.askAll(
              sios,
              new Flush(file.id),
              () ->
                  tell(
                      operation,
                      file.writtenEnd,
                      _ -> {
                        file.writtenEnd = NodeFile.UNWRITTEN;
                        then.run();
                      }));
        });
  }

  private void truncate(long size, Runnable then) {
    long ownSize = file.size();
    pages.cut(file.id, size);
    file.writtenEnd = Math.min(file.writtenEnd, size);
    tell(
        MetaOperation.TRUNCATE,
        size,
        reply -> client.cut(file.id, size, Math.max(ownSize, reply.value()), then));
  }
}
