package org.fujizuka.protocol;

import java.util.List;
import java.util.Map;
import org.fujizuka.config.Llio;

/**
 * What a launch's storage actors start from.
 *
 * @param sios the nodes of the job's SIOs, in rising order
 * @param nodes how many nodes the job has
 * @param resumePs when write-back goes on
 * @param serial which of its job's launches it is
 * @param common the files that {@code llio_transfer} has copied
 */
public record StorageOrder(
    Llio llio,
    Mounts mounts,
    int[] sios,
    int nodes,
    long resumePs,
    int serial,
    Task task,
    List<Remains.Listing> listings,
    List<Remains.Cached> caches,
    List<Attributes> common) {
  /**
   * The submitter's absolute paths, by which a rank may name an area. {@code mounted} has the
   * directory that stands for each of some paths.
   */
  public record Mounts(
      String job, String current, String local, String shared, Map<String, String> mounted) {}

  /** What a launch is for. All but the first are errands, which start no rank. */
  public sealed interface Task {}

  /** Run the program. */
  public record Ranks() implements Task {}

  /**
   * Every node with a rank reads the program, which has so many bytes unless it is a common file.
   */
  public record Load(String path, long bytes) implements Task {}

  /** Every SIO gets a copy of these files. */
  public record Spread(List<Attributes> files) implements Task {}

  /** Every SIO writes back all that it holds. */
  public record Drain() implements Task {}
}
