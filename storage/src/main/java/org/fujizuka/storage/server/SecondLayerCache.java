package org.fujizuka.storage.server;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.fujizuka.protocol.StorageMessage.Cut;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.file.BlockCache;
import org.fujizuka.storage.file.Extents;
import org.jspecify.annotations.Nullable;

/**
 * An SIO's cache of FEFS. Its requests to FEFS about one file are serialized, so none overtakes
 * another. Write-back starts at once, with one request in flight for each file.
 */
final class SecondLayerCache {
  /** The pending work on one file. */
  private static final class FileState {
    final SerialQueue queue = new SerialQueue();

    /** The dirty ranges that no write-back has taken yet. */
    final Extents unsent = new Extents();

    final List<Runnable> flushes = new ArrayList<>(0);
  }

  private final Sio sio;
  private final StorageLayout layout;
  private final BlockCache cache;
  private final Device outward;
  private final Device inward;
  private final Map<FileId, FileState> files = new LinkedHashMap<>();
  private final Set<FileId> writingBack = new HashSet<>();
  private @Nullable Runnable onClean;
  private long hits;
  private long misses;

  SecondLayerCache(Sio sio) {
    this.sio = sio;
    layout = sio.layout;
    outward = new Device(sio.context, "outward", 1);
    inward = new Device(sio.context, "inward", 1);
    cache =
        new BlockCache(layout.stripes().perSio(layout.llio().cacheBytes()), layout.costs(), true);
    for (CacheState.Span span : layout.spans(sio.index)) {
      cache.put(span.file(), Piece.between(span.from(), span.to()), span.dirty());
      if (span.dirty()) {
        stateOf(span.file()).unsent.put(Piece.between(span.from(), span.to()));
      }
    }
  }

  private FileState stateOf(FileId file) {
    return files.computeIfAbsent(file, _ -> new FileState());
  }

  void resume() {
    List.copyOf(files.keySet()).forEach(this::writeBack);
  }

  void whenClean(Runnable then) {
    if (writingBack.isEmpty()) {
      then.run();
    } else {
      onClean = then;
    }
  }

  void flush(FileId file, Runnable then) {
    if (writingBack.contains(file)) {
      stateOf(file).flushes.add(then);
    } else {
      then.run();
    }
  }

  /** A write that finds the cache full of dirty data goes on to FEFS, like a direct one. */
  void write(Write write, Consumer<Reply> reply) {
    FileId file = write.file();
    if (!write.direct() && cache.write(file, write.pieces())) {
      write.pieces().forEach(stateOf(file).unsent::put);
      sio.writeSsd(Piece.bytes(write.pieces()), () -> reply.accept(Reply.DONE));
      writeBack(file);
      return;
    }
    stateOf(file)
        .queue
        .submit(
            release -> {
              write.pieces().forEach(piece -> drop(file, piece.offset(), piece.end()));
              send(
                  write,
                  () -> {
                    reply.accept(Reply.DONE);
                    release.run();
                  });
            });
  }

  private void drop(FileId file, long from, long to) {
    cache.drop(file, from, to);
    stateOf(file).unsent.remove(from, to);
  }

  private void send(Write write, Runnable then) {
    sio.useDevice(
        outward,
        Piece.bytes(write.pieces()) * layout.costs().sio().fefs().writePsPerByte(),
        () -> sio.ask(layout.gioOf(sio.node()), write, _ -> then.run()));
  }

  private void writeBack(FileId file) {
    if (writingBack.add(file)) {
      stateOf(file).queue.submit(release -> writeBackSome(file, release));
    }
  }

  private void writeBackSome(FileId file, Runnable release) {
    FileState state = stateOf(file);
    List<Piece> ranges = state.unsent.take(layout.costs().client().requestBytes());
    if (ranges.isEmpty()) {
      writingBack.remove(file);
      state.flushes.forEach(Runnable::run);
      state.flushes.clear();
      if (writingBack.isEmpty() && onClean != null) {
        onClean.run();
      }
      release.run();
      return;
    }
    Write write = new Write(file, List.copyOf(held(file, ranges)), true);
    sio.readSsd(
        Piece.bytes(ranges),
        () ->
            send(
                write,
                () -> {
                  // A range that was written again meanwhile stays dirty.
                  ranges.forEach(
                      range ->
                          state
                              .unsent
                              .gaps(range.offset(), range.end())
                              .forEach(safe -> cache.markClean(file, safe)));
                  state.queue.submit(next -> writeBackSome(file, next));
                  release.run();
                }));
  }

  private List<Piece> held(FileId file, List<Piece> ranges) {
    return ranges.stream().flatMap(range -> cache.read(file, range).stream()).toList();
  }

  private List<Piece> gaps(Read read) {
    return read.ranges().stream()
        .flatMap(range -> cache.gaps(read.file(), range).stream())
        .toList();
  }

  void read(Read read, Consumer<Reply> reply) {
    if (!read.direct() && gaps(read).isEmpty()) {
      fetch(read, reply, () -> {});
    } else {
      stateOf(read.file()).queue.submit(release -> fetch(read, reply, release));
    }
  }

  private void fetch(Read read, Consumer<Reply> reply, Runnable release) {
    FileId file = read.file();
    if (read.direct()) {
      read.ranges().forEach(range -> cache.dropClean(file, range.offset(), range.end()));
    }
    List<Piece> held = held(file, read.ranges());
    List<Piece> gaps = gaps(read);
    if (gaps.isEmpty()) {
      hits++;
      sio.readSsd(Piece.bytes(held), () -> reply.accept(Reply.of(held)));
      release.run();
      return;
    }
    misses++;
    Consumer<Reply> arrived =
        _ -> {
          Reply all = Reply.of(read.ranges());
          if (held.isEmpty()) {
            reply.accept(all);
          } else {
            sio.readSsd(Piece.bytes(held), () -> reply.accept(all));
          }
          if (file.isCommon() || (!read.direct() && layout.llio().sioReadCache())) {
            cache.fill(file, gaps);
            sio.writeSsd(Piece.bytes(gaps), () -> {});
          }
          release.run();
        };
    Read missing = new Read(file, List.copyOf(gaps), false);
    if (file.isCommon() && sio.index > 0) {
      // The SIOs form a binary tree, so FEFS is read once.
      sio.ask(layout.sio((sio.index - 1) / 2), missing, arrived);
    } else {
      sio.ask(
          layout.gioOf(sio.node()),
          missing,
          fetched ->
              sio.useDevice(
                  inward,
                  Piece.bytes(gaps) * layout.costs().sio().fefs().readPsPerByte(),
                  () -> arrived.accept(fetched)));
    }
  }

  void cut(Cut cut, Consumer<Reply> reply) {
    stateOf(cut.file())
        .queue
        .submit(
            release -> {
              drop(cut.file(), cut.offset(), Long.MAX_VALUE);
              reply.accept(Reply.DONE);
              release.run();
            });
  }

  void report(Consumer<CacheState> out) {
    out.accept(new CacheState.SioCache(sio.index, cache.spans()));

    if (layout.llio().perf()) {
      out.accept(
          new CacheState.Usage(sio.index, 0, 0, 0, PerfCounters.ofCache(hits, misses).counters()));
    }
  }
}
