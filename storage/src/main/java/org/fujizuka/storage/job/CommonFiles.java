package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.config.units.Picos;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.storage.disk.HostTree;
import org.fujizuka.storage.file.AreaPath;
import org.fujizuka.storage.file.FileNumbers;

/** The files that {@code llio_transfer} has copied to every SIO, and the rules for using them. */
public final class CommonFiles {
  /** The error messages of a call, any of which makes it fail, and the files that it copies. */
  public record Verdict(List<String> complaints, List<Attributes> copied) {}

  private record Source(Attributes file, Optional<HostTree.Stamp> stamp) {}

  private record Purge(long atPs, Optional<HostTree.Stamp> stamp) {}

  private final HostTree host;
  private final SioCaches caches;
  private final long capacity;
  private final StorageCosts.Limits limits;
  private final Consumer<String> warnings;
  private final Map<String, Source> sources = new TreeMap<>();
  private final Set<Attributes> uncopied = new LinkedHashSet<>();
  private final Map<String, Purge> purges = new TreeMap<>();

  /** {@code capacity} is that of one SIO's cache. */
  CommonFiles(
      HostTree host,
      SioCaches caches,
      long capacity,
      StorageCosts.Limits limits,
      Consumer<String> warnings) {
    this.host = host;
    this.caches = caches;
    this.capacity = capacity;
    this.limits = limits;
    this.warnings = warnings;
  }

  /** Returns the attributes of the SIOs' copy, if the file is common. */
  Optional<Attributes> copyOf(AreaPath place) {
    return Optional.ofNullable(place.area() == Area.CACHE ? sources.get(place.path()) : null)
        .map(Source::file);
  }

  /** Returns the common files' paths on the submitter's disk. */
  public List<Path> paths() {
    return sources.keySet().stream().map(host.job().orElseThrow()::resolve).toList();
  }

  public boolean contains(AreaPath place) {
    return place.area() == Area.CACHE && sources.containsKey(place.path());
  }

  public Verdict transfer(List<AreaPath> places) {
    caches.dropChanged();
    List<String> complaints = new ArrayList<>();
    List<Attributes> copied = new ArrayList<>();
    // Nothing evicts a common file, and the copies of a deleted source cannot even be purged.
    long room =
        capacity - sources.values().stream().mapToLong(source -> source.file().size()).sum();
    for (AreaPath place : places) {
      Optional<HostTree.Stamp> stamp = host.stamp(place.path());
      Optional<String> complaint = complaintAbout(place, stamp, room);
      complaint.ifPresent(complaints::add);
      if (complaint.isEmpty()) {
        long size = stamp.orElseThrow().size();
        room -= size;
        copied.add(
            new Attributes(new FileId(Area.CACHE, FileNumbers.of(place.path(), 1), 0, 0), size, 0));
        sources.put(place.path(), new Source(copied.getLast(), stamp));
      }
    }
    uncopied.addAll(copied);
    return new Verdict(complaints, List.copyOf(copied));
  }

  private Optional<String> complaintAbout(
      AreaPath place, Optional<HostTree.Stamp> stamp, long room) {
    Path file = ByteText.path(ByteText.of(host.job().orElseThrow()) + "/" + place.path());
    if (place.area() != Area.CACHE) {
      return unsupported(
          place, "file is not a global file", "Name one in the working directory or on a volume.");
    } else if (!Files.exists(file)) {
      return Optional.of(missing(place) + "Check its path.");
    } else if (stamp.isEmpty()) {
      return unsupported(
          place, "not regular file", "Name a plain file; dir_transfer takes a directory.");
    } else if (!Files.isReadable(file)) {
      return Optional.of(warning(6450, "Permission denied", place) + "Make it readable.");
    } else if (stamp.get().size() == 0) {
      return unsupported(place, "file size is zero", "Leave it out.");
    } else if (contains(place)) {
      return Optional.of(
          warning(6454, "File has already been distributed", place) + "Transfer it once.");
    } else if (caches.isCached(place.path())) {
      return Optional.of(
          warning(6452, "File was already cached", place)
              + "Transfer it before anything in the job opens it.");
    } else if (sources.size() >= limits.commonFiles()) {
      return Optional.of(
          "llio_transfer: a job can have "
              + limits.commonFiles()
              + " common files, and "
              + place
              + " would be one more. Purge some, or pack them into an archive.");
    }
    return Optional.of(stamp.get().size())
        .filter(size -> size > room)
        .map(
            size ->
                "[ERR.] LLIO 2450 llio_transfer Not enough disk space. "
                    + place
                    + " has "
                    + Sizes.text(size)
                    + ", and an SIO's cache has room for "
                    + Sizes.text(Math.max(0, room))
                    + ". Shrink the temporary areas, --llio localtmp-size and sharedtmp-size, since"
                    + " the cache is what they leave, or purge other common files.");
  }

  private static Optional<String> unsupported(AreaPath place, String reason, String remedy) {
    return Optional.of(
        "[WARN] LLIO 6453 llio_transfer File is not supported("
            + place
            + ") detail ("
            + reason
            + "). "
            + remedy);
  }

  private static String warning(int number, String text, AreaPath place) {
    return "[WARN] LLIO " + number + " llio_transfer " + text + "(" + place + "). ";
  }

  /** Returns the files that the SIOs have yet to copy in the background. */
  public List<Attributes> uncopied() {
    return List.copyOf(uncopied);
  }

  public void noteCopied(List<Attributes> files) {
    files.forEach(uncopied::remove);
  }

  private static String missing(AreaPath place) {
    return warning(6451, "File does not exist", place);
  }

  public Verdict purge(List<AreaPath> places, long nowPs) {
    List<String> complaints = new ArrayList<>();
    for (AreaPath place : places) {
      Optional<HostTree.Stamp> stamp = host.stamp(place.path());
      if (stamp.isEmpty()) {
        complaints.add(
            missing(place)
                + (contains(place)
                    ? "Its copies keep their space. Purge a common file before deleting it."
                    : "Name a file that was transferred."));
      } else if (contains(place)) {
        Attributes file = requireNonNull(sources.remove(place.path())).file();
        uncopied.remove(file);
        caches.evict(Set.of(file.id()));
        purges.put(place.path(), new Purge(nowPs, stamp));
      } else {
        complaints.add(
            warning(6455, "There is no file to be deleted", place) + "It is no common file.");
      }
    }
    return new Verdict(complaints, List.of());
  }

  /** Warns if a common file, or one that was purged just now, has been changed or deleted. */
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
    purges
        .values()
        .removeIf(purge -> nowPs - purge.atPs() >= limits.purgeSeconds() * Picos.PER_SECOND);
    purges.forEach(
        (path, purge) -> {
          if (!host.stamp(path).equals(purge.stamp())) {
            warnings.accept(
                path
                    + " was changed or deleted within "
                    + limits.purgeSeconds()
                    + " s of its purge, which can fail on Fugaku. Sleep that long first.");
          }
        });
  }
}
