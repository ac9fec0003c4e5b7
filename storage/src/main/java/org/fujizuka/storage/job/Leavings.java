package org.fujizuka.storage.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Piece;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.Remains.Layer;
import org.fujizuka.storage.Extents;

/** The data that the storage actors held when a launch ended, by file. */
final class Leavings {
  private final Map<FileId, Map<Layer, List<Piece>>> written = new HashMap<>();
  private final Map<FileId, Extents> dirty = new HashMap<>();

  /** {@code caches} are those of all SIOs, also of those that took no part. */
  Leavings(List<Remains> remains, Collection<Remains.Cached> caches) {
    for (Remains each : remains) {
      if (each instanceof Remains.Contents contents && !contents.pieces().isEmpty()) {
        written
            .computeIfAbsent(contents.file(), _ -> new EnumMap<>(Layer.class))
            .computeIfAbsent(contents.layer(), _ -> new ArrayList<>(1))
            .addAll(contents.pieces());
      }
    }
    caches.stream()
        .flatMap(cache -> cache.spans().stream())
        .filter(Remains.Span::dirty)
        .forEach(
            span ->
                dirty
                    .computeIfAbsent(span.file(), _ -> new Extents())
                    .put(Piece.stored(span.from(), span.to())));
  }

  private List<Piece> in(Layer layer, FileId file) {
    return written.getOrDefault(file, Map.of()).getOrDefault(layer, List.of());
  }

  boolean isWritten(FileId file) {
    return written.containsKey(file);
  }

  /** The file with all that was written to it. A killed rank has not told anyone of its size. */
  Draft whole(Attributes file) {
    Extents all = new Extents();
    Arrays.stream(Layer.values()).forEach(layer -> in(layer, file.id()).forEach(all::put));
    return new Draft(file.origin(), file.keptBytes(), Math.max(file.size(), all.end()), all.all());
  }

  /** The ranges that have not reached FEFS. */
  Extents unsaved(FileId file) {
    Extents ranges = new Extents();
    dirty.getOrDefault(file, new Extents()).all().forEach(ranges::put);
    in(Layer.NODE, file).forEach(piece -> ranges.put(Piece.stored(piece.offset(), piece.end())));
    return ranges;
  }

  /**
   * The file as FEFS has it. What an earlier launch left unsaved is on the host already, so it is
   * blanked.
   */
  Draft saved(Attributes file) {
    Extents earlier = new Extents();
    dirty
        .getOrDefault(file.id(), new Extents())
        .all()
        .forEach(range -> earlier.put(new Piece(range.offset(), range.length(), null, false)));
    in(Layer.SSD, file.id()).forEach(piece -> earlier.remove(piece.offset(), piece.end()));
    Extents saved = new Extents();
    in(Layer.FEFS, file.id()).forEach(saved::put);
    long least = Math.max(saved.end(), earlier.isEmpty() ? file.keptBytes() : 0);
    earlier.all().forEach(saved::put);
    long size = whole(file).size();
    Piece last = unsaved(file.id()).all().getLast();
    size = last.end() >= size ? Math.max(last.offset(), least) : size;
    return new Draft(file.origin(), Math.min(file.keptBytes(), size), size, saved.within(0, size));
  }
}
