package org.fujizuka.protocol;

import java.util.List;
import org.fujizuka.config.Area;
import org.jspecify.annotations.Nullable;

/** What the storage actors hold when a launch ends. */
public sealed interface Remains {
  /** What a name stands for. */
  enum Kind {
    ABSENT,
    DIRECTORY,
    FILE
  }

  /** A name, with attributes if it is a file's. */
  record Entry(String path, Kind kind, @Nullable Attributes attributes, boolean changed) {}

  /** The names of an area. {@code node} is the owner of a node-local one, and 0 otherwise. */
  record Listing(Area area, int node, List<Entry> entries) implements Remains {}

  /** A range that an SIO caches, and whether FEFS still lacks it. */
  record Span(FileId file, long from, long to, boolean dirty) {}

  /** An SIO's cache, the least recently used first. */
  record Cached(int sio, List<Span> spans) implements Remains {}

  /** Where data lies. Of two layers the later has the newer. */
  enum Layer {
    FEFS,
    SSD,
    NODE
  }

  /** What has been written to a file and lies in a layer. */
  record Contents(Layer layer, FileId file, List<Piece> pieces) implements Remains {}

  /** A node's sums, with the counters of {@code --llio perf} if it is on. */
  record Usage(int sio, long readBytes, long writtenBytes, int mostOpenFiles, long[] counters)
      implements Remains {}

  /** A limit of the site that the launch has passed. */
  record Excess(String limit, String text) implements Remains {}
}
