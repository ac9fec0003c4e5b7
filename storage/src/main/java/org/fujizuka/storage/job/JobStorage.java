package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.Job;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.LaunchStorage;
import org.fujizuka.storage.Place;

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
  private final Set<Integer> seenNodes = new TreeSet<>();

  /** When each launch that is running began, by the host's clock. */
  private final Map<Integer, FileTime> starts = new HashMap<>();

  private int launches;

  public JobStorage(Job job, HostTree host, StorageTotals totals, Consumer<String> warnings) {
    this.job = job;
    this.host = host;
    this.totals = totals;
    this.warnings = warnings;
    sios = LaunchStorage.siosOf(job.machine(), job.allocation().block(), job.allocation().nodes());
    nodes = job.allocation().nodes().length;
    catalogue = new Catalogue(host);
    seenNodes.add(host.scriptNode());
    common =
        new CommonFiles(
            host,
            catalogue,
            cacheBytesPerSio(job),
            job.machine().storage().limits().purgeSeconds(),
            warnings);
  }

  public static long cacheBytesPerSio(Job job) {
    int[] all = job.allocation().nodes();
    return job.llio().cacheBytes()
        * all.length
        / LaunchStorage.siosOf(job.machine(), job.allocation().block(), all).length;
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

  /** A node's {@code /local}, for a command that runs there. */
  public Path localOf(int node) {
    Path top = host.top(Area.LOCAL, node).orElseThrow();
    try {
      Files.createDirectories(top);
      if (seenNodes.add(node)) {
        catalogue.reveal(node, top);
      }
      return top;
    } catch (IOException e) {
      throw FileFaults.cannotWrite(top, e);
    }
  }

  /** What the next launch starts from. */
  public StorageOrder order(StorageOrder.Task task, Path directory, long nowPs) {
    refresh();
    starts.put(launches + 1, FileTime.from(Instant.now()));
    return new StorageOrder(
        job.llio(),
        host.mounts(directory),
        sios,
        nodes,
        nowPs,
        ++launches,
        task,
        catalogue.listings(),
        catalogue.lendCaches(),
        common.all());
  }

  /** Takes note of what the script has done. */
  private void refresh() {
    catalogue.dropChanged();
    seenNodes.forEach(node -> rescan(Area.LOCAL, node, job.llio().localBytes()));
    rescan(Area.SHARED, 0, job.llio().sharedBytes() * nodes);
  }

  private void rescan(Area area, int node, long room) {
    boolean local = area == Area.LOCAL;
    int sio =
        Arrays.binarySearch(
            sios,
            job.machine()
                .packaging()
                .server("SIO", job.allocation().block(), local ? node : host.scriptNode()));
    long before = bytesIn(area, node);
    catalogue.rescan(
        area,
        node,
        path ->
            new FileId(
                area,
                LaunchStorage.number(area + "/" + node + "/" + path, launches),
                sio,
                local ? 1 : Math.min(job.llio().stripeCount(), sios.length)));
    if (bytesIn(area, node) > Math.max(room, before)) {
      warnings.accept(
          "the script has put more in "
              + new Place(area, "")
              + " than its "
              + Sizes.text(room)
              + ", which fails on Fugaku with ENOSPC. Raise --llio "
              + (local ? "localtmp-size." : "sharedtmp-size."));
    }
  }

  private long bytesIn(Area area, int node) {
    return files(catalogue.byNode(area).getOrDefault(node, List.of()))
        .mapToLong(entry -> requireNonNull(entry.attributes()).size())
        .sum();
  }

  private static Stream<Remains.Entry> files(List<Remains.Entry> entries) {
    return entries.stream().filter(entry -> entry.kind() == Remains.Kind.FILE);
  }

  /**
   * Takes over what a launch has left. If write-back has {@code stopped}, what FEFS lacks is lost.
   * Throws {@link BadInput} if the host cannot keep a file.
   */
  public void absorb(StorageOrder order, List<Remains> remains, boolean stopped) {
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
    FileTime began = requireNonNull(starts.remove(order.serial()));
    totals.lose(catalogue.absorb(order, remains, stopped, file -> keepIfChanged(file, began)));
  }

  /**
   * A launch knows a file as it was when it began, so its version would silently undo a later
   * change.
   */
  private void keepIfChanged(Path file, FileTime began) {
    if (HostTree.Stamp.of(file)
        .filter(
            stamp ->
                stamp.modified().compareTo(began) > 0
                    && stamp.modified().toInstant().isBefore(Instant.now()))
        .isPresent()) {
      Path copy = file.resolveSibling(file.getFileName() + ".conflict");
      try {
        Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
      } catch (IOException e) {
        throw FileFaults.cannotWrite(copy, e);
      }
      warnings.accept(
          file.getFileName()
              + " was changed by the script or another mpiexec while ranks wrote it, which is not"
              + " modelled. That version is kept as "
              + copy.getFileName()
              + ". Give each its own file.");
    }
  }

  /** Whether each of some nodes has a file in its {@code /local}. */
  public boolean isOnEveryNode(Place file, int[] some) {
    return Arrays.stream(some)
        .allMatch(
            node ->
                catalogue.byNode(Area.LOCAL).getOrDefault(node, List.of()).stream()
                    .anyMatch(entry -> entry.path().equals(file.path())));
  }

  /** Whether an SIO has something to write back. */
  public boolean isDirty() {
    catalogue.dropChanged();
    return catalogue.holds(Remains.Span::dirty);
  }

  /** Drops the job's LLIO. */
  public void close() {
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
                                + job.nodeId(all[sio])
                                + "\n"
                                + totals.profile(sio).tables())
                    .collect(
                        Collectors.joining(
                            "", "LLIO Performance Information\n\nSIO Infomation\n", "")));
  }
}
