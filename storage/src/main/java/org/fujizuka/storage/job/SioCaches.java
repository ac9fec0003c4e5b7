package org.fujizuka.storage.job;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.storage.disk.JobDisk;
import org.fujizuka.storage.file.FileNumbers;

/** The contents of the SIOs' second-layer caches, which pass from one launch to the next. */
final class SioCaches {
  private final JobDisk disk;
  private final Map<Integer, CacheState.SioCache> caches = new TreeMap<>();

  SioCaches(JobDisk disk) {
    this.disk = disk;
  }

  /** Hands the caches to one launch. Another that starts before it has ended finds them empty. */
  List<CacheState.SioCache> lend() {
    dropChanged();
    List<CacheState.SioCache> lent = List.copyOf(caches.values());
    caches.clear();
    return lent;
  }

  /**
   * Takes the caches back. An SIO that took no part in the launch reports nothing, and keeps what
   * it was lent.
   */
  void takeBack(List<CacheState.SioCache> lent, List<CacheState> states) {
    Map<Integer, CacheState.SioCache> returned = new TreeMap<>();
    lent.forEach(cache -> returned.put(cache.sio(), cache));
    for (CacheState each : states) {
      if (each instanceof CacheState.SioCache cache) {
        returned.put(cache.sio(), cache);
      }
    }
    returned.forEach(
        (sio, cache) ->
            caches.merge(
                sio,
                cache,
                (one, other) ->
                    new CacheState.SioCache(
                        sio,
                        List.copyOf(
                            Stream.concat(one.spans().stream(), other.spans().stream())
                                .toList()))));
  }

  private Stream<CacheState.Span> spans() {
    return caches.values().stream().flatMap(cache -> cache.spans().stream());
  }

  /** Returns the ranges that have not been written back. */
  Stream<CacheState.Span> dirty() {
    return spans().filter(CacheState.Span::dirty);
  }

  /** Whether an SIO has part of a file of the second layer, as data or as a program. */
  boolean isCached(String path) {
    FileId program = FileNumbers.program(path);
    FileId data = disk.idOf(path).orElse(program);
    return spans().anyMatch(span -> span.file().equals(program) || span.file().equals(data));
  }

  void evict(Set<FileId> files) {
    caches.replaceAll(
        (sio, cache) ->
            new CacheState.SioCache(
                sio,
                List.copyOf(
                    cache.spans().stream().filter(span -> !files.contains(span.file())).toList())));
  }

  /** Forgets the files that a command has changed or deleted. */
  void dropChanged() {
    evict(
        disk.outdated(
            spans().map(CacheState.Span::file).collect(Collectors.toSet()),
            dirty().map(CacheState.Span::file).collect(Collectors.toSet())));
  }
}
