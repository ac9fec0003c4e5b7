package org.fujizuka.storage.server;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.storage.MetaOperation;

/**
 * The counters of {@code --llio perf} for a node or an SIO, and their tables in the {@code
 * .llio_perf} file.
 */
public final class PerfCounters {
  /** Whether a table counts the whole time of a call, or only its time on the network. */
  public enum Table {
    CALL,
    NETWORK
  }

  private static final List<Area> AREAS = List.of(Area.CACHE, Area.SHARED, Area.LOCAL);
  private static final List<String> AREA_NAMES = List.of("2ndLayerCache", "SharedTmp", "LocalTmp");
  private static final List<String> GROUPS =
      List.of("Write(Cached I/O)", "Read(Cached I/O)", "Write(Direct I/O)", "Read(Direct I/O)");
  private static final List<String> BINS = List.of("[1,4Ki)", "[4Ki,1Mi)", "[1Mi,4Mi)", "[4Mi+");
  private static final long[] BIN_ENDS = {4 << 10, 1 << 20, 4 << 20};
  private static final List<String> OPERATIONS =
      List.of(
          "open close lookup mknod link unlink mkdir rmdir readdir rename getattr setattr statfs sync lock"
              .split(" ", -1));

  // A row is a count, bytes and nanoseconds. The I/O rows come first, then the metadata's, then the
  // cache's two.
  private static final int FIELDS = 3;
  private static final int META_ROWS =
      AREAS.size() * Table.values().length * GROUPS.size() * BINS.size();
  private static final int CACHE_ROWS = META_ROWS + AREAS.size() * OPERATIONS.size();

  private final long[] counters = new long[(CACHE_ROWS + 2) * FIELDS];

  static PerfCounters ofCache(long hits, long misses) {
    PerfCounters profile = new PerfCounters();
    profile.counters[CACHE_ROWS * FIELDS] = hits;
    profile.counters[(CACHE_ROWS + 1) * FIELDS] = misses;
    return profile;
  }

  public long[] counters() {
    return counters;
  }

  public void add(long[] others) {
    for (int i = 0; i < others.length; i++) {
      counters[i] += others[i];
    }
  }

  private static int firstRow(int area, Table table, int group) {
    return ((2 * area + (table == Table.CALL ? 0 : 1)) * GROUPS.size() + group) * BINS.size();
  }

  public void countData(
      Area area, Table table, boolean write, boolean direct, long bytes, long picos) {
    int bin = (int) Arrays.stream(BIN_ENDS).filter(end -> bytes >= end).count();
    count(
        area,
        firstRow(AREAS.indexOf(area), table, (direct ? 2 : 0) + (write ? 0 : 1)) + bin,
        bytes,
        picos);
  }

  public void countMetadata(Area area, MetaOperation operation, long picos) {
    String name =
        switch (operation) {
          case CREATE -> "open";
          case STAT -> "getattr";
          case APPEND -> "setattr";
          case UNLOCK -> "lock";
          default -> operation.name().toLowerCase(Locale.ROOT);
        };
    count(
        area,
        META_ROWS + AREAS.indexOf(area) * OPERATIONS.size() + OPERATIONS.indexOf(name),
        0,
        picos);
  }

  private void count(Area area, int row, long bytes, long picos) {
    if (area != Area.DIRECT) {
      counters[row * FIELDS]++;
      counters[row * FIELDS + 1] += bytes;
      counters[row * FIELDS + 2] += picos / 1000;
    }
  }

  private long sum(int firstRow, int rows, int field) {
    return IntStream.range(firstRow, firstRow + rows)
        .mapToLong(row -> counters[row * FIELDS + field])
        .sum();
  }

  /**
   * Formats one SIO's part of the file. The site's script finds a table by its first line and a
   * value by its column, so neither may change.
   */
  public String tables() {
    StringBuilder out = new StringBuilder();
    for (int area = 0; area < AREAS.size(); area++) {
      for (Table table : Table.values()) {
        out.append("\nI/O      ")
            .append(title(area))
            .append(table == Table.CALL ? "NodeTotal" : "ComputeNode<->CommBuf");
        out.append(
            String.format(Locale.ROOT, "\n%42s %18s %16s\n", "Count", "Amount(Byte)", "Time(us)"));
        for (int group = 0; group < GROUPS.size(); group++) {
          int first = firstRow(area, table, group);
          out.append(dataRow(GROUPS.get(group), "Sum", first, BINS.size()));
          for (int bin = 0; bin < BINS.size(); bin++) {
            out.append(dataRow("", BINS.get(bin), first + bin, 1));
          }
        }
      }
    }
    for (int area = 0; area < AREAS.size(); area++) {
      out.append("\nMeta      ")
          .append(title(area))
          .append(String.format(Locale.ROOT, "NodeTotal\n%24s %16s\n", "Count", "Time(us)"));
      for (int operation = 0; operation < OPERATIONS.size(); operation++) {
        int row = META_ROWS + area * OPERATIONS.size() + operation;
        out.append(
            String.format(
                Locale.ROOT,
                "  %-10s %11d %16d\n",
                OPERATIONS.get(operation),
                sum(row, 1, 0),
                sum(row, 1, 2) / 1000));
      }
    }
    return out
        + String.format(
            Locale.ROOT,
            "\nResource      2ndLayerCache CacheOperation\n%24s\n  Hit  %17d\n  Miss %17d\n",
            "Count",
            sum(CACHE_ROWS, 1, 0),
            sum(CACHE_ROWS + 1, 1, 0));
  }

  private static String title(int area) {
    return String.format(Locale.ROOT, "%-16s", AREA_NAMES.get(area));
  }

  private String dataRow(String group, String bin, int firstRow, int rows) {
    return String.format(
        Locale.ROOT,
        "  %-18s %-10s %10d %18d %16d\n",
        group,
        bin,
        sum(firstRow, rows, 0),
        sum(firstRow, rows, 1),
        sum(firstRow, rows, 2) / 1000);
  }
}
