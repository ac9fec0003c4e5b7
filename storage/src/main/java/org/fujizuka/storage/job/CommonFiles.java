package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fujizuka.config.Area;
import org.fujizuka.config.Picos;
import org.fujizuka.config.Sizes;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileId;
import org.fujizuka.storage.LaunchStorage;
import org.fujizuka.storage.Place;
import org.fujizuka.storage.disk.HostTree;

/** The files that {@code llio_transfer} has copied to every SIO, and its caveats. */
public final class CommonFiles {
  /** What a call has to say, and the files that it copies. A complaint makes it fail. */
  public record Verdict(List<String> complaints, List<Attributes> copied) {}

  private record Source(Attributes file, Optional<HostTree.Stamp> stamp) {}

  private record Purge(long atPs, Optional<HostTree.Stamp> stamp) {}

  private final HostTree host;
  private final SioCaches caches;
  private final long capacity;
  private final int purgeSeconds;
  private final Consumer<String> warnings;
  private final Map<String, Source> sources = new TreeMap<>();
  private final Map<String, Purge> purges = new TreeMap<>();

  /** {@code capacity} is that of one SIO's cache. */
  CommonFiles(
      HostTree host, SioCaches caches, long capacity, int purgeSeconds, Consumer<String> warnings) {
    this.host = host;
    this.caches = caches;
    this.capacity = capacity;
    this.purgeSeconds = purgeSeconds;
    this.warnings = warnings;
  }

  /** What the SIOs hold of a file, if it is common. */
  public Optional<Attributes> copyOf(Place place) {
    return Optional.ofNullable(place.area() == Area.CACHE ? sources.get(place.path()) : null)
        .map(Source::file);
  }

  /** On the submitter's disk. */
  public List<Path> paths() {
    return sources.keySet().stream().map(host.job().orElseThrow()::resolve).toList();
  }

  public boolean contains(Place place) {
    return place.area() == Area.CACHE && sources.containsKey(place.path());
  }

  public Verdict transfer(List<Place> places) {
    caches.dropChanged();
    List<String> complaints = new ArrayList<>();
    List<Attributes> copied = new ArrayList<>();
    // The copies of a deleted source can no longer be purged.
    long room =
        capacity
            - sources.entrySet().stream()
                .filter(source -> host.stamp(source.getKey()).isEmpty())
                .mapToLong(source -> source.getValue().file().size())
                .sum();
    for (Place place : places) {
      Optional<HostTree.Stamp> stamp = host.stamp(place.path());
      if (place.area() != Area.CACHE) {
        complaints.add(
            "llio_transfer: "
                + place
                + " is not in the second-layer cache's area, so it cannot be a common file. Name"
                + " one in the working directory or on a volume.");
      } else if (stamp.isEmpty()) {
        complaints.add(missing(place) + "Name a plain file; dir_transfer takes a directory.");
      } else if (contains(place) || caches.isCached(place.path())) {
        complaints.add(
            "[WARN] LLIO 6452 llio_transfer File was already cached("
                + place
                + "). Transfer it once, before anything in the job opens it.");
      } else if (stamp.get().size() > room) {
        complaints.add(
            "[ERR.] LLIO 2450 llio_transfer Not enough disk space. "
                + place
                + " has "
                + Sizes.text(stamp.get().size())
                + ", and an SIO's cache has room for "
                + Sizes.text(Math.max(0, room))
                + ". Shrink the temporary areas, --llio localtmp-size and sharedtmp-size, since the"
                + " cache is what they leave.");
      } else {
        long size = stamp.get().size();
        room -= size;
        copied.add(
            new Attributes(
                new FileId(Area.CACHE, LaunchStorage.number(place.path(), 1), 0, 0), size, 0));
        sources.put(place.path(), new Source(copied.getLast(), stamp));
      }
    }
    return new Verdict(complaints, List.copyOf(copied));
  }

  private static String missing(Place place) {
    return "[WARN] LLIO 6451 llio_transfer File does not exist(" + place + "). ";
  }

  public Verdict purge(List<Place> places, long nowPs) {
    List<String> complaints = new ArrayList<>();
    for (Place place : places) {
      Optional<HostTree.Stamp> stamp = host.stamp(place.path());
      if (stamp.isEmpty()) {
        complaints.add(
            missing(place)
                + (contains(place)
                    ? "Its copies keep their space. Purge a common file before deleting it."
                    : "Name a file that was transferred."));
      } else if (contains(place)) {
        caches.evict(Set.of(requireNonNull(sources.remove(place.path())).file().id()));
        purges.put(place.path(), new Purge(nowPs, stamp));
      }
    }
    return new Verdict(complaints, List.of());
  }

  /** Warns of what has been done to the sources since the last look, at this time or later. */
  public void inspect(long nowPs) {
    sources.forEach(
        (path, source) -> {
          Optional<HostTree.Stamp> stamp = host.stamp(path);
          if (!stamp.equals(source.stamp())) {
            warnings.accept(
                "the common file "
                    + path
                    + (stamp.isEmpty()
                        ? " was deleted, so its copies cannot be purged"
                        : " was changed, which leaves its copies on Fugaku undefined")
                    + ". Run llio_transfer --purge first.");
          }
        });
    purges.values().removeIf(purge -> nowPs - purge.atPs() >= purgeSeconds * Picos.PER_SECOND);
    purges.forEach(
        (path, purge) -> {
          if (!host.stamp(path).equals(purge.stamp())) {
            warnings.accept(
                path
                    + " was changed or deleted within "
                    + purgeSeconds
                    + " s of its purge, which can fail on Fugaku. Sleep that long first.");
          }
        });
  }
}
