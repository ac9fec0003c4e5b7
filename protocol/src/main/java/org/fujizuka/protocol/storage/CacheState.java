package org.fujizuka.protocol.storage;

import java.util.List;

/** One item of what the storage actors hold or have counted when a launch ends. */
public sealed interface CacheState {
  /** A range that an SIO caches, and whether FEFS still lacks it. */
  record Span(FileId file, long from, long to, boolean dirty) {}

  /** An SIO's cache, the least recently used first. */
  record SioCache(int sio, List<Span> spans) implements CacheState {}

  /** What ranks have written to a file, and their node has yet to send. */
  record Unsent(FileId file, List<Piece> pieces) implements CacheState {}

  /** A node's totals, with the counters of {@code --llio perf} if it is on. */
  record Usage(int sio, long readBytes, long writtenBytes, int mostOpenFiles, long[] counters)
      implements CacheState {}

  /** A limit of the site that the launch has passed. */
  record LimitExceeded(String limit, String text) implements CacheState {}
}
