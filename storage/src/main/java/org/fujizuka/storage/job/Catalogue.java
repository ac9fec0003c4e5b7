package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.Area;
import org.fujizuka.config.BadInput;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.Remains.Entry;
import org.fujizuka.protocol.Remains.Kind;
import org.fujizuka.protocol.Remains.Listing;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.LaunchStorage;
import org.fujizuka.storage.Place;

/**
 * The names and the SIOs' caches that one launch leaves to the next. Contents are on the
 * submitter's disk.
 */
final class Catalogue {
  private final HostTree host;
  private final Map<Area, Map<Integer, List<Entry>>> names = new EnumMap<>(Area.class);
  private final Map<Integer, Remains.Cached> caches = new TreeMap<>();
  private final Map<String, Optional<HostTree.Stamp>> stamps = new HashMap<>();

  /** The other nodes whose {@code /local} a command has seen. */
  private final Set<Integer> revealed = new HashSet<>();

  private final Set<FileId> dropped = new HashSet<>();

  /** Those that ranks have written, which may have yet to reach FEFS. */
  private final Set<FileId> written = new HashSet<>();

  Catalogue(HostTree host) {
    this.host = host;
  }

  Map<Integer, List<Entry>> byNode(Area area) {
    return names.computeIfAbsent(area, _ -> new TreeMap<>());
  }

  private List<Entry> entries(Area area, int node) {
    return byNode(area).getOrDefault(node, List.of());
  }

  List<Listing> listings() {
    return List.copyOf(
        names.entrySet().stream()
            .flatMap(
                area ->
                    area.getValue().entrySet().stream()
                        .map(node -> new Listing(area.getKey(), node.getKey(), node.getValue())))
            .toList());
  }

  /** Hands the caches to one launch. Another that starts before it has ended finds them empty. */
  List<Remains.Cached> lendCaches() {
    List<Remains.Cached> lent = List.copyOf(caches.values());
    caches.clear();
    return lent;
  }

  private void takeBack(Remains.Cached cache) {
    caches.merge(
        cache.sio(),
        cache,
        (one, other) ->
            new Remains.Cached(
                one.sio(),
                List.copyOf(Stream.concat(one.spans().stream(), other.spans().stream()).toList())));
  }

  /**
   * Takes the names that a launch has changed or looked up. Another launch may have changed the
   * rest.
   */
  private void merge(Listing listing, Set<String> given) {
    Map<String, Entry> merged = new TreeMap<>();
    entries(listing.area(), listing.node()).forEach(entry -> merged.put(entry.path(), entry));
    listing.entries().stream()
        .filter(entry -> entry.changed() || !given.contains(entry.path()))
        .forEach(
            entry -> merged.merge(entry.path(), entry, (old, _) -> entry.changed() ? entry : old));
    byNode(listing.area()).put(listing.node(), List.copyOf(merged.values()));
  }

  boolean holds(Predicate<Remains.Span> kind) {
    return caches.values().stream().flatMap(cache -> cache.spans().stream()).anyMatch(kind);
  }

  /** Whether an SIO has part of a file of the second layer, as data or as a program. */
  boolean isCached(String path) {
    Set<Long> numbers =
        entries(Area.CACHE, 0).stream()
            .filter(entry -> entry.path().equals(path))
            .map(entry -> requireNonNull(entry.attributes()).id().number())
            .collect(Collectors.toSet());
    long program = LaunchStorage.program(path).number();
    return holds(span -> span.file().number() == program || numbers.contains(span.file().number()));
  }

  void evict(Set<FileId> files) {
    caches.replaceAll(
        (sio, cache) ->
            new Remains.Cached(
                sio,
                List.copyOf(
                    cache.spans().stream().filter(span -> !files.contains(span.file())).toList())));
  }

  /** A checkpoint that the script has renamed is no safer for that. */
  private void followRenames() {
    List<Entry> entries = new ArrayList<>(entries(Area.CACHE, 0));
    Map<HostTree.Stamp, Integer> gone = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      Optional<HostTree.Stamp> stamp = stamps.getOrDefault(entries.get(i).path(), Optional.empty());
      if (stamp.isPresent()
          && written.contains(requireNonNull(entries.get(i).attributes()).id())
          && host.stamp(entries.get(i).path()).isEmpty()) {
        gone.put(stamp.get(), i);
      }
    }
    Map<String, HostTree.Stamp> found = gone.isEmpty() ? Map.of() : host.find(gone.keySet());
    found.forEach(
        (path, stamp) -> {
          int at = requireNonNull(gone.get(stamp));
          Attributes old = requireNonNull(entries.get(at).attributes());
          stamps.remove(entries.get(at).path());
          stamps.put(path, Optional.of(stamp));
          entries.set(
              at,
              new Entry(
                  path,
                  Kind.FILE,
                  new Attributes(old.id(), path, old.size(), old.size(), 0),
                  false));
        });
    entries(Area.CACHE, 0).stream()
        .filter(replaced -> found.containsKey(replaced.path()))
        .forEach(entries::remove);
    byNode(Area.CACHE).put(0, List.copyOf(entries));
  }

  /** Forgets the files of the second layer that the script has changed. */
  void dropChanged() {
    followRenames();
    Map<Boolean, List<Entry>> same =
        entries(Area.CACHE, 0).stream()
            .collect(
                Collectors.partitioningBy(
                    entry -> host.stamp(entry.path()).equals(stamps.get(entry.path()))));
    byNode(Area.CACHE).put(0, List.copyOf(requireNonNull(same.get(true))));
    requireNonNull(same.get(false)).forEach(entry -> stamps.remove(entry.path()));
    requireNonNull(same.get(false))
        .forEach(entry -> dropped.add(requireNonNull(entry.attributes()).id()));
    evict(dropped);
  }

  /**
   * Puts all of a node's {@code /local} on the host, where only its contents have been kept so far.
   */
  void reveal(int node, Path top) {
    revealed.add(node);
    Map<String, Draft> drafts = new HashMap<>();
    entries(Area.LOCAL, node)
        .forEach(
            entry ->
                Optional.ofNullable(entry.attributes())
                    .ifPresent(
                        file ->
                            drafts.put(
                                entry.path(),
                                new Draft(file.origin(), file.size(), file.size(), List.of()))));
    new Export(top, false).run(entries(Area.LOCAL, node), drafts);
  }

  /**
   * Reads what is in a temporary area that the script sees. {@code fresh} places a file that is
   * new.
   */
  void rescan(Area area, int node, Function<String, FileId> fresh) {
    Path top = host.top(area, node).filter(Files::isDirectory).orElse(null);
    if (top == null) {
      return;
    }
    Map<String, FileId> known = new HashMap<>();
    entries(area, node)
        .forEach(
            entry ->
                Optional.ofNullable(entry.attributes())
                    .ifPresent(file -> known.put(entry.path(), file.id())));
    try (Stream<Path> all = Files.walk(top)) {
      byNode(area)
          .put(
              node,
              List.copyOf(
                  all.skip(1)
                      .sorted()
                      .filter(Files::exists)
                      .map(
                          path -> {
                            String name = top.relativize(path).toString();
                            long size = path.toFile().length();
                            return Files.isDirectory(path)
                                ? new Entry(name, Kind.DIRECTORY, null, false)
                                : new Entry(
                                    name,
                                    Kind.FILE,
                                    new Attributes(
                                        known.computeIfAbsent(name, fresh), name, size, size, 0),
                                    false);
                          })
                      .toList()));
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput(
          "cannot read "
              + new Place(area, "")
              + " ("
              + e.getMessage()
              + "). Leave what the script puts there readable.");
    }
  }

  /**
   * Takes over what a launch has left.
   *
   * @param stopped whether write-back has ended for good
   * @return the bytes lost, by file
   */
  SortedMap<String, Long> absorb(
      StorageOrder order, List<Remains> remains, boolean stopped, Consumer<Path> beforeWriting) {
    takeOver(order, remains);
    Leavings leavings = new Leavings(remains, caches.values());
    SortedMap<String, Long> lost = new TreeMap<>();
    for (Listing listing : listings()) {
      Map<String, Draft> drafts = new HashMap<>();
      for (Entry entry : listing.entries()) {
        Attributes file = entry.attributes();
        long unsaved =
            file == null || !stopped || listing.area().isTemporary()
                ? 0
                : leavings.unsaved(file.id()).bytes();
        if (file != null && unsaved > 0) {
          lost.put(new Place(listing.area(), entry.path()).toString(), unsaved);
          drafts.put(entry.path(), leavings.saved(file));
        } else if (file != null && (entry.changed() || leavings.isWritten(file.id()))) {
          drafts.put(entry.path(), leavings.whole(file));
          written.add(file.id());
        }
      }
      host.top(listing.area(), listing.node())
          .filter(_ -> !listing.area().isTemporary() && order.task() instanceof StorageOrder.Ranks)
          .ifPresent(
              top -> drafts.keySet().stream().sorted().map(top::resolve).forEach(beforeWriting));
      settle(listing, drafts);
    }

    return lost;
  }

  private void takeOver(StorageOrder order, List<Remains> remains) {
    Map<Integer, Remains.Cached> returned = new TreeMap<>();
    order.caches().forEach(cache -> returned.put(cache.sio(), cache));
    Map<List<Object>, List<Entry>> given = new HashMap<>();
    order
        .listings()
        .forEach(listing -> given.put(List.of(listing.area(), listing.node()), listing.entries()));
    for (Remains each : remains) {
      if (each instanceof Remains.Cached cache) {
        returned.put(cache.sio(), cache);
      } else if (each instanceof Listing listing) {
        merge(
            listing,
            given.getOrDefault(List.of(listing.area(), listing.node()), List.of()).stream()
                .map(Entry::path)
                .collect(Collectors.toSet()));
      }
    }
    returned.values().forEach(this::takeBack);
    evict(dropped);
    if (order.task() instanceof StorageOrder.Drain) {
      dropChanged();
    }
  }

  private void settle(Listing listing, Map<String, Draft> drafts) {
    Area area = listing.area();
    boolean hidden =
        area == Area.LOCAL
            && listing.node() != host.scriptNode()
            && !revealed.contains(listing.node());
    Optional<Path> top = host.top(area, listing.node());
    List<Entry> next = new ArrayList<>();
    for (Entry entry : listing.entries()) {
      Attributes file = entry.attributes();
      Draft draft = drafts.get(entry.path());
      if (file != null && area != Area.DIRECT) {
        String origin =
            draft == null
                ? file.origin()
                : top.isEmpty() || (hidden && !draft.hasContents()) ? "" : entry.path();
        long size = draft == null ? file.size() : draft.size();
        next.add(
            new Entry(
                entry.path(), Kind.FILE, new Attributes(file.id(), origin, size, size, 0), false));
      } else if (entry.kind() == Kind.DIRECTORY && area.isTemporary()) {
        next.add(new Entry(entry.path(), Kind.DIRECTORY, null, false));
      }
    }
    byNode(area).put(listing.node(), List.copyOf(next));
    top.ifPresent(
        directory ->
            new Export(directory, hidden)
                .run(
                    listing.entries().stream()
                        .filter(entry -> entry.changed() || drafts.containsKey(entry.path()))
                        .toList(),
                    drafts));
    if (area == Area.CACHE) {
      drafts.keySet().forEach(stamps::remove);
      next.stream()
          .filter(entry -> !stamps.containsKey(entry.path()))
          .forEach(entry -> stamps.put(entry.path(), host.stamp(entry.path())));
    }
  }
}
