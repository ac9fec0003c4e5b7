package org.fujizuka.tools.validate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One published figure, and whether the preset's constants were fitted to it.
 *
 * @param point a size in bytes, an operation on files, or an application's figure
 * @param tolerance the error in percent up to which it counts as met, or 0 for no verdict
 */
public record Measurement(Series series, String point, double value, double tolerance) {
  /**
   * The measurements that one job made, at rising sizes.
   *
   * @param request the job's {@code node=}
   */
  public record Series(
      boolean fitted, String benchmark, String algorithm, String request, int nodes, int ranks) {
    static final String DEFAULT = "default";

    /** The OSU benchmark's loop is the same as IMB's. */
    String loop() {
      return benchmark.equals("osu_alltoall") ? "Alltoall" : benchmark;
    }

    /** The words that choose it. */
    public Stream<String> names() {
      return Stream.of(benchmark, title(), suite().word());
    }

    public Suite suite() {
      return Suite.of(benchmark);
    }

    String title() {
      return benchmark + (algorithm.equals(DEFAULT) ? "" : "/" + algorithm);
    }

    public String use() {
      return fitted ? "fitted" : "test";
    }
  }

  /** Series by series. */
  public static List<Measurement> published() {
    return Stream.of("measurements.tsv", "storage.tsv", "applications.tsv")
        .flatMap(file -> read(file).stream())
        .toList();
  }

  private static List<Measurement> read(String file) {
    try (InputStream in = requireNonNull(Measurement.class.getResourceAsStream(file))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\t", -1))
          .map(
              row ->
                  new Measurement(
                      new Series(
                          row[0].equals("fitted"),
                          row[1],
                          row[2],
                          row[3],
                          Integer.parseInt(row[4]),
                          Integer.parseInt(row[5])),
                      row[6],
                      Double.parseDouble(row[7]),
                      Suite.of(row[1]) == Suite.APPLICATIONS ? Double.parseDouble(row[8]) : 0))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Map<Series, List<Measurement>> bySeries(List<Measurement> rows) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(Measurement::series, LinkedHashMap::new, Collectors.toList()));
  }

  /** Roughly what emulating it takes, from its job and its size alone. */
  public double estimatedEvents() {
    if (series.suite() == Suite.APPLICATIONS) {
      return new ApplicationReplay(series).estimatedEvents();
    } else if (series.suite() != Suite.MPI) {
      return new StorageReplay(series).estimatedEvents();
    }
    double size = Double.parseDouble(point);
    double ranks = series.ranks();
    double steps = Math.log(ranks) / Math.log(2);
    return switch (series.loop()) {
      case "PingPong", "PingPing", "Sendrecv", "Exchange" -> 40 * ranks * message(size, 1);
      case "Bcast", "Reduce" -> ranks * pipeline(size);
      case "Allreduce" -> ranks * (size <= 65_536 ? steps * far(size) : 2 * pipeline(size));
      case "Allgather", "Allgatherv" ->
          size >= (series.loop().endsWith("v") ? 65_536 : 8_192)
              ? 3 * ranks * steps * message(size * ranks, 1) / 2
              : ranks
                  * (size * ranks <= 65_536
                      ? steps * far(size * ranks / steps)
                      : pipeline(size * ranks));
      case "Alltoall" ->
          series.algorithm().equals("modified_bruck")
                  || (series.algorithm().equals(Series.DEFAULT) && size <= 192)
              ? ranks * steps * far(size * ranks / 2)
              : ranks * ranks * (far(size) + far(0));
      case "Alltoallv" -> ranks * ranks * (far(size) + 3 * far(0));
      default -> ranks * far(size);
    };
  }

  private double far(double size) {
    return message(size, Math.cbrt(series.nodes()));
  }

  /** A long message has up to 16 trains, and each makes two events on a link. */
  private static double message(double size, double hops) {
    double trains = Math.min(16, Math.ceil(size / 7_680));
    return trains <= 1 ? hops + 3 : 2 * (trains + 1) * (hops + 2);
  }

  /** A rank's share of a pipeline. One rank in four is at the end of a link. */
  private static double pipeline(double size) {
    double segment =
        size <= 24_576 ? 1_024 : size <= 393_216 ? 4_096 : size <= 50e6 ? 16_384 : 65_536;
    return (1 + size / segment) * (1 + message(segment, 1) / 4);
  }
}
