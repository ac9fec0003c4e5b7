package org.fujizuka.storage.disk;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.storage.file.Stripes;
import org.fujizuka.storage.posix.Errno;

/**
 * The room in the temporary areas: each node's {@code /local}, and each SIO's part of {@code
 * /share}. Commands use them too, so they are measured anew before a call is refused.
 */
final class Quota {
  private final HostTree tree;
  private final FileTable files;
  private final Stripes stripes;

  /**
   * The bytes in use, by an area's top: one sum for {@code /local}, and one an SIO for the other.
   */
  private final Map<String, long[]> used = new HashMap<>();

  /** Those that have lost their names but are still open, which a measurement would miss. */
  private final Set<HostFile> unnamed = new HashSet<>();

  Quota(HostTree tree, FileTable files, Stripes stripes) {
    this.tree = tree;
    this.files = files;
    this.stripes = stripes;
  }

  /** Commands may have changed the areas. */
  void forget() {
    used.clear();
  }

  void unname(HostFile file) {
    unnamed.add(file);
  }

  /** The room of one sum. */
  private long room(Area area) {
    return area == Area.LOCAL
        ? stripes.llio().localBytes()
        : stripes.perSio(stripes.llio().sharedBytes());
  }

  long capacity(Area area) {
    return room(area) * (area == Area.LOCAL ? 1 : stripes.sios());
  }

  private long[] measure(Area area, int node) {
    String top = tree.top(area, node);
    long[] sums = new long[area == Area.LOCAL ? 1 : stripes.sios()];
    Stream.concat(
            HostCalls.filesBelow(top).map(each -> files.existing(each.getKey(), each.getValue())),
            unnamed.stream().filter(file -> file.id.area() == area && file.owner == node))
        .distinct()
        .forEach(file -> add(sums, file.id, 0, file.size()));
    used.put(top, sums);
    return sums;
  }

  /** The bytes that are in an area now. */
  long usage(Area area, int node) {
    return Arrays.stream(measure(area, node)).sum();
  }

  /** Returns whether all that it has raised still fits. */
  private boolean add(long[] sums, FileId file, long from, long to) {
    boolean fits = true;
    for (int stripe = 0; stripe < file.stripes(); stripe++) {
      int sum = file.area() == Area.LOCAL ? 0 : stripes.sioOf(file, stripe);
      long more = stripes.bytesIn(file, stripe, to) - stripes.bytesIn(file, stripe, from);
      sums[sum] += more;
      fits &= more <= 0 || sums[sum] <= room(file.area());
    }
    return fits;
  }

  /** Before a file gets another size. Throws if there is no room for that. */
  void resize(HostFile file, long size) {
    Area area = file.id.area();
    if (!area.isTemporary() || !file.isPlain) {
      return;
    }
    String top = tree.top(area, file.owner);
    long[] sums = used.get(top);
    if ((sums != null && add(sums, file.id, file.size(), size)) || size <= file.size()) {
      return;
    } else if (!add(measure(area, file.owner), file.id, file.size(), size)) {
      used.remove(top);
      throw new DiskFault(Errno.ENOSPC, shortage(area));
    }
  }

  /** A file has lost its last name and its last user. */
  void release(HostFile file) {
    resize(file, 0);
    unnamed.remove(file);
  }

  private String shortage(Area area) {
    return area == Area.LOCAL
        ? "no space is left in /local, which has "
            + Sizes.text(room(area))
            + ". Raise --llio localtmp-size"
        : "no space is left on an SSD of /share, which has "
            + Sizes.text(room(area))
            + " on each of "
            + stripes.sios()
            + ". Raise --llio sharedtmp-size, or stripe-count for a large file";
  }
}
