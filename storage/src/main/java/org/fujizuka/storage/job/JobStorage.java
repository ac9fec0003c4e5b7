package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.Area;
import org.fujizuka.config.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.LaunchStorage;
import org.fujizuka.storage.Place;
import org.jspecify.annotations.Nullable;

/** A job's LLIO, from its first launch to its end. */
public final class JobStorage {
  private static final int MOST_NAMED = 8;

  private final Job job;
  private final HostTree host;
  private final Consumer<String> warnings;
  private final int[] sios;
  private final int nodes;
  private final Catalogue catalogue;
  private final CommonFiles common;
  private final StorageTotals totals;
  private long clockPs;

  /**
   * What a launch left at the job's limit, until it is known that the script did not kill it
   * sooner.
   */
  private @Nullable List<Remains> undecided;

  public JobStorage(Job job, HostTree host, StorageTotals totals, Consumer<String> warnings) {
    this.job = job;
    this.host = host;
    this.totals = totals;
    this.warnings = warnings;
    sios = LaunchStorage.siosOf(job.machine(), job.allocation().block(), job.allocation().nodes());
    nodes = job.allocation().nodes().length;
    catalogue = new Catalogue(host);
    common =
        new CommonFiles(
            host,
            catalogue,
            job.llio().cacheBytes() * nodes / sios.length,
            job.machine().storage().limits().purgeSeconds(),
            warnings);
  }

  public HostTree host() {
    return host;
  }

  public CommonFiles common() {
    return common;
  }

  public Place placeOf(Path directory, String path) {
    return Place.of(host.mounts(directory), path);
  }

  /** When the last launch ended. The next cannot start before. */
  public long clockPs() {
    return clockPs;
  }

  /** What the next launch starts from. */
  public StorageOrder order(StorageOrder.Task task, Path directory) {
    refresh();
    return new StorageOrder(
        job.llio(),
        host.mounts(directory),
        sios,
        nodes,
        clockPs,
        task,
        catalogue.listings(),
        catalogue.caches(),
        common.all());
  }

  /** Takes note of what the script has done. */
  private void refresh() {
    settle(false);
    catalogue.dropChanged();
    int sio =
        Arrays.binarySearch(
            sios,
            job.machine().packaging().server("SIO", job.allocation().block(), host.scriptNode()));
    for (Area area : List.of(Area.LOCAL, Area.SHARED)) {
      boolean local = area == Area.LOCAL;
      int node = local ? host.scriptNode() : 0;
      catalogue.rescan(
          area,
          node,
          path ->
              new FileId(
                  area,
                  LaunchStorage.number(area + path, clockPs),
                  sio,
                  local ? 1 : Math.min(job.llio().stripeCount(), sios.length)));
      long room = local ? job.llio().localBytes() : job.llio().sharedBytes() * nodes;
      if (host.scratch().isPresent()
          && files(catalogue.byNode(area).getOrDefault(node, List.of()))
                  .mapToLong(entry -> requireNonNull(entry.attributes()).size())
                  .sum()
              > room) {
        warnings.accept(
            "the script has put more in "
                + new Place(area, "")
                + " than its "
                + Sizes.text(room)
                + ", which fails on Fugaku with ENOSPC. Raise --llio "
                + (local ? "localtmp-size." : "sharedtmp-size."));
      }
    }
  }

  private static Stream<Remains.Entry> files(List<Remains.Entry> entries) {
    return entries.stream().filter(entry -> entry.kind() == Remains.Kind.FILE);
  }

  /** Takes over what a launch has left. Throws {@link BadInput} if the host cannot keep a file. */
  public void absorb(List<Remains> remains, long endPs, boolean atLimit) {
    clockPs = Math.max(clockPs + 1, endPs);
    long open = 0;
    SortedSet<String> excesses = new TreeSet<>();
    for (Remains each : remains) {
      if (each instanceof Remains.Usage usage) {
        totals.add(usage);
        open += usage.mostOpenFiles();
      } else if (each instanceof Remains.Excess excess) {
        excesses.add(excess.text());
      }
    }
    excesses.forEach(warnings);
    long allowed = (long) nodes * job.machine().storage().limits().openFilesPerNode();
    if (open > allowed) {
      warnings.accept(
          "the nodes had up to "
              + open
              + " files open, and LLIO allows this job "
              + allowed
              + ", past which Fugaku may fail it. Close files sooner, or use more nodes.");
    }
    undecided = remains;
    if (!atLimit) {
      settle(false);
    }
  }

  private void settle(boolean stopped) {
    List<Remains> remains = undecided;
    undecided = null;
    if (remains != null) {
      totals.lose(catalogue.absorb(remains, stopped));
    }
  }

  /** Whether the last launch ran into the job's limit. */
  public boolean isAtLimit() {
    return undecided != null;
  }

  /** Whether an SIO has something to write back. */
  public boolean isDirty() {
    refresh();
    return catalogue.holds(Remains.Span::dirty);
  }

  /** Drops the job's LLIO. If it was {@code stopped}, what FEFS lacks is lost. */
  public void close(boolean stopped) {
    settle(stopped);
    refresh();
    SortedMap<String, Integer> left = new TreeMap<>();
    for (Area area : List.of(Area.LOCAL, Area.SHARED)) {
      catalogue.byNode(area).values().stream()
          .flatMap(JobStorage::files)
          .forEach(entry -> left.merge(new Place(area, entry.path()).toString(), 1, Integer::sum));
    }
    if (!left.isEmpty()) {
      warnings.accept(
          "files left in a temporary area end with the job: "
              + some(
                  left.entrySet().stream()
                      .map(
                          file ->
                              file.getKey()
                                  + (file.getValue() > 1
                                      ? " (on " + file.getValue() + " nodes)"
                                      : ""))
                      .toList())
              + ". Copy what you need to the second layer, and delete the rest.");
    }
  }

  /** The first few of some names. */
  public static String some(Collection<String> names) {
    return names.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }

  /** The text of the {@code .llio_perf} file, under {@code --llio perf}. */
  public Optional<String> profile() {
    return Optional.of(sios)
        .filter(_ -> job.llio().perf())
        .map(
            all ->
                IntStream.range(0, all.length)
                    .mapToObj(
                        sio ->
                            "\nNode ID : "
                                + job.machine()
                                    .packaging()
                                    .nodeId(job.allocation().block().coordinates(all[sio]))
                                + "\n"
                                + totals.profile(sio).tables())
                    .collect(
                        Collectors.joining(
                            "", "LLIO Performance Information\n\nSIO Infomation\n", "")));
  }
}
