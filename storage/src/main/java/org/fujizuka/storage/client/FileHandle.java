package org.fujizuka.storage.client;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.StorageMessage.Flush;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.AreaPath;
import org.jspecify.annotations.Nullable;

/** A rank's open file in the LLIO client. All calls on one file from one node are serialized. */
final class FileHandle {
  final NodeFile file;
  final AreaPath place;
  private final LlioClient client;
  private final PageCache pages;
  private final FileCall.Mode mode;

  FileHandle(LlioClient client, NodeFile file, AreaPath place, FileCall.Mode mode) {
    this.client = client;
    this.file = file;
    this.place = place;
    this.mode = mode;
    pages = client.pages;
  }

  boolean isDirect() {
    return mode.direct();
  }

  /** Runs some work in the file's queue. The work calls its argument when it is done. */
  private void runSerially(Consumer<Runnable> work, Runnable then) {
    file.queue.submit(
        release ->
            work.accept(
                () -> {
                  then.run();
                  release.run();
                }));
  }

  /** Sends a metadata request, and adopts the {@code latest} attributes when the reply comes. */
  private void askMetadata(MetaOperation operation, @Nullable Attributes latest, Runnable then) {
    if (file.id.isCommon()) {
      then.run();
      return;
    }
    client.askMetadata(
        new Meta(operation, place.area(), place.path(), file.id, client.node(), 0),
        () -> {
          if (latest != null) {
            adopt(latest);
          }
          then.run();
        });
  }

  /** Cached data is stale once another node has changed the file. */
  private void adopt(Attributes latest) {
    if (latest.version() > file.version) {
      pages.invalidate(file);
      file.version = latest.version();
    }
    file.knownSize = latest.size();
  }

  void opened(FileCall.Open call, Runnable then) {
    runSerially(
        done -> {
          adopt(call.file());
          if (call.cutBytes() > 0) {
            resize(call.cutBytes(), call.file(), done);
          } else {
            done.run();
          }
        },
        then);
  }

  /** {@code then} gets the bytes that the caller has yet to copy into the cache. */
  void write(FileCall.Write call, LongConsumer then) {
    file.writing.add(call.range());
    file.queue.submit(
        release -> {
          Runnable write = () -> writeAt(call, then.andThen(_ -> release.run()));
          Runnable append = () -> askMetadata(MetaOperation.APPEND, call.file(), write);
          if (!call.appends() || place.area() == Area.LOCAL) {
            write.run();
          } else if (file.writtenEnd > file.knownSize) {
            // An append has to land behind what this node has written.
            askMetadata(MetaOperation.SYNC, null, append);
          } else {
            append.run();
          }
        });
  }

  private void writeAt(FileCall.Write call, LongConsumer then) {
    Piece range = call.range();
    boolean grows = range.end() > file.knownSize;
    file.writtenEnd = Math.max(file.writtenEnd, range.end());
    pages.write(
        file,
        range,
        mode,
        copied -> {
          file.writing.remove(range);
          if (mode.coherent() && grows) {
            askMetadata(MetaOperation.SYNC, call.file(), () -> then.accept(copied));
          } else {
            then.accept(copied);
          }
        });
  }

  /** {@code then} gets the bytes that the caller has yet to copy from the cache. */
  void read(FileCall.Read call, LongConsumer then) {
    file.queue.submit(
        release -> {
          LongConsumer done = then.andThen(_ -> release.run());
          Runnable read =
              call.range().length() == 0
                  ? () -> done.accept(0)
                  : () -> pages.read(file, call.range(), mode, done);
          if (call.range().offset() + call.wanted() > file.size()) {
            askMetadata(MetaOperation.GETATTR, call.file(), read);
          } else {
            read.run();
          }
        });
  }

  void apply(FileCall.OnFile call, Runnable then) {
    MetaOperation operation = call.operation();
    runSerially(
        done -> {
          Runnable ask = () -> askMetadata(operation, call.file(), done);
          switch (operation) {
            case SYNC -> flush(operation, true, done);
            case CLOSE ->
                flush(operation, mode.write() && !client.layout.llio().asyncClose(), done);
            // Whoever takes a lock next must see what was written under it.
            case LOCK, UNLOCK -> flush(MetaOperation.SYNC, false, ask);
            default -> ask.run();
          }
        },
        then);
  }

  /**
   * Sends the cached writes to the SIOs, waits for their write-back if {@code toFefs}, and then
   * tells the metadata server the new size.
   */
  private void flush(MetaOperation operation, boolean toFefs, Runnable then) {
    pages.flush(
        file,
        () -> {
          long[] sios =
              toFefs
                  ? file.unsynced.intStream().mapToLong(client.layout::sio).toArray()
                  : new long[0];
          if (toFefs) {
            file.unsynced.clear();
          }
          client.askAll(
              sios,
              new Flush(file.id),
              () ->
                  askMetadata(
                      operation,
                      null,
                      () -> {
                        file.knownSize = file.size();
                        file.writtenEnd = 0;
                        then.run();
                      }));
        });
  }

  void resize(FileCall.Resize call, Runnable then) {
    runSerially(done -> resize(call.oldSize(), call.file(), done), then);
  }

  private void resize(long oldSize, Attributes latest, Runnable then) {
    pages.truncate(file.id, latest.size());
    file.writtenEnd = Math.min(file.writtenEnd, latest.size());
    askMetadata(
        MetaOperation.SETATTR,
        latest,
        () -> client.truncate(file.id, latest.size(), oldSize, then));
  }
}
