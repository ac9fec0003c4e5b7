package org.fujizuka.storage.job;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Remains;
import org.fujizuka.storage.LaunchStorage;
import org.fujizuka.storage.disk.JobDisk;

/** What the SIOs cache of the second layer, which one launch leaves to the next. */
final class SioCaches {
  private final JobDisk disk;
  private final Map<Integer, Remains.SioCache> caches = new TreeMap<>();

  SioCaches(JobDisk disk) {
    this.disk = disk;
  }

  /** Hands the caches to one launch. Another that starts before it has ended finds them empty. */
  List<Remains.SioCache> lend() {
    dropChanged();
    List<Remains.SioCache> lent = List.copyOf(caches.values());
    caches.clear();
    return lent;
  }

  /** An SIO that took no part in a launch has no remains, and still has what it was lent. */
  void takeBack(List<Remains.SioCache> lent, List<Remains> remains) {
    Map<Integer, Remains.SioCache> returned = new TreeMap<>();
    lent.forEach(cache -> returned.put(cache.sio(), cache));
    for (Remains each : remains) {
      if (each instanceof Remains.SioCache cache) {
        returned.put(cache.sio(), cache);
      }
    }
    returned.forEach(
        (sio, cache) ->
            caches.merge(
                sio,
                cache,
                (one, other) ->
                    new Remains.SioCache(
                        sio,
                        List.copyOf(
                            Stream.concat(one.spans().stream(), other.spans().stream())
                                .toList()))));
  }

  private Stream<Remains.Span> spans() {
    return caches.values().stream().flatMap(cache -> cache.spans().stream());
  }

  /** What FEFS still lacks. */
  Stream<Remains.Span> dirty() {
    return spans().filter(Remains.Span::dirty);
  }

  /** Whether an SIO has part of a file of the second layer, as data or as a program. */
  boolean isCached(String path) {
    FileId program = LaunchStorage.program(path);
    FileId data = disk.idOf(path).orElse(program);
    return spans().anyMatch(span -> span.file().equals(program) || span.file().equals(data));
  }

  void evict(Set<FileId> files) {
    caches.replaceAll(
        (sio, cache) ->
            new Remains.SioCache(
                sio,
                List.copyOf(
                    cache.spans().stream().filter(span -> !files.contains(span.file())).toList())));
  }

  /** Forgets the files that a command has changed or deleted. */
  void dropChanged() {
    evict(
        disk.outdated(
            spans().map(Remains.Span::file).collect(Collectors.toSet()),
            dirty().map(Remains.Span::file).collect(Collectors.toSet())));
  }
}
