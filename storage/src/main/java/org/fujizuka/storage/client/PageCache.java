package org.fujizuka.storage.client;

import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.BlockCache;

/**
 * A node's page cache, with its read-ahead. Written data stays here until the cache is full, the
 * file is closed or synced, or the data grows old. Reads, writes and flushes are called from a task
 * of the file's {@link NodeFile#queue}.
 */
final class PageCache {

  private final LlioClient client;
  private final Llio llio;
  private final StorageCosts.Client costs;
  private final BlockCache cache;

  PageCache(LlioClient client) {
    this.client = client;
    llio = client.layout.llio();
    costs = client.layout.costs().client();
    cache = new BlockCache(llio.nodeCacheBytes(), client.layout.costs(), false);
  }

  /** {@code then} gets the bytes that the caller has yet to copy into the cache. */
  void write(NodeFile file, Piece piece, FileCall.Mode mode, LongConsumer then) {
    boolean cached =
        !mode.direct() && !mode.coherent() && piece.length() <= llio.cachedWriteBytes();
    if (cached && tryCache(file, piece)) {
      then.accept(piece.length());
      return;
    }
    flush(
        file,
        () -> {
          if (cached && tryCache(file, piece)) {
            then.accept(piece.length());
          } else {
            writeThrough(file, piece, mode.direct(), then);
          }
        });
  }

  private void writeThrough(NodeFile file, Piece piece, boolean direct, LongConsumer then) {
    cache.drop(file.id, piece.offset(), piece.end());
    new Transfer(client, file, true, direct, () -> then.accept(0)).start(List.of(piece));
  }

  private boolean tryCache(NodeFile file, Piece piece) {
    if (!cache.write(file.id, List.of(piece))) {
      return false;
    }
    if (!file.flushPlanned) {
      file.flushPlanned = true;
      client.runAt(
          client.nowPs() + costs.dirtyPs(),
          () ->
              file.queue.submit(
                  release -> {
                    file.flushPlanned = false;
                    flush(file, release);
                  }));
    }
    return true;
  }

  void flush(NodeFile file, Runnable then) {
    List<Piece> dirty = cache.dirty(file.id);
    if (dirty.isEmpty()) {
      then.run();
      return;
    }
    new Transfer(
            client,
            file,
            true,
            false,
            () -> {
              dirty.forEach(piece -> cache.markClean(file.id, piece));

              then.run();
            })
        .start(dirty);
  }

  /** Drops a file's clean data, which another node may have changed. */
  void invalidate(NodeFile file) {
    cache.dropClean(file.id, 0, Long.MAX_VALUE);
    file.aheadEnd = 0;
  }

  void truncate(FileId file, long offset) {
    cache.drop(file, offset, Long.MAX_VALUE);
  }

  /** {@code then} gets the bytes that the caller has yet to copy from the cache. */
  void read(NodeFile file, Piece range, FileCall.Mode mode, LongConsumer then) {
    if (mode.direct() || mode.coherent()) {
      flush(
          file,
          () -> {
            cache.drop(file.id, range.offset(), range.end());
            new Transfer(client, file, false, mode.direct(), () -> then.accept(0))
                .start(List.of(range));
          });
      return;
    }
    List<Piece> hits = cache.read(file.id, range);
    fetch(
        file,
        range,
        () -> {
          planReadAhead(file, range);
          then.accept(Piece.bytes(hits));
        });
  }

  private void fetch(NodeFile file, Piece range, Runnable then) {
    List<Piece> gaps = cache.gaps(file.id, range);
    new Transfer(
            client,
            file,
            false,
            false,
            () -> {
              if (llio.nodeReadCache()) {
                cache.fill(file.id, gaps);
              }
              then.run();
            })
        .start(gaps);
  }

  private void planReadAhead(NodeFile file, Piece read) {
    boolean sequential = read.offset() == file.nextRead;
    file.nextRead = read.end();
    if (!llio.readAhead() || !sequential) {
      file.aheadBytes = 0;
      file.aheadEnd = 0;
    } else if (file.aheadEnd <= read.end()) {
      // Open files share half the cache, or each would push out what was read ahead for the others.
      long most =
          Math.min(
              costs.readAheadRequests() * costs.requestBytes(),
              llio.nodeCacheBytes() / 2 / Math.max(1, client.openFiles()));
      file.aheadBytes =
          Math.min(
              most,
              Math.max(
                  costs.readAheadLeastBytes(),
                  costs.readAheadGrowth() * Math.max(file.aheadBytes, read.length())));
      file.aheadEnd = Math.min(file.size(), read.end() + file.aheadBytes);
      Piece ahead = Piece.between(read.end(), file.aheadEnd);
      file.queue.submit(release -> fetch(file, ahead, release));
    }
  }

  /** Returns the written ranges that have not reached an SIO. */
  List<Piece> unsent(NodeFile file) {
    return List.copyOf(
        Stream.concat(cache.dirty(file.id).stream(), file.writing.stream()).toList());
  }
}
