package org.fujizuka.protocol.storage;

import java.util.List;
import org.fujizuka.config.storage.Llio;

/**
 * What a launch's storage actors start from.
 *
 * @param sios the nodes of the job's SIOs, in rising order
 * @param nodes how many nodes the job has
 * @param resumePs when write-back goes on
 */
public record StorageSetup(
    Llio llio, int[] sios, int nodes, long resumePs, Task task, List<CacheState.SioCache> caches) {
  /** What a launch is for. All but {@link RunRanks} are transfer launches, which start no rank. */
  public sealed interface Task {}

  /** Run the program. */
  public record RunRanks() implements Task {}

  /** Every node with a rank reads the program. */
  public record LoadProgram(Attributes program) implements Task {}

  /** Every SIO gets a copy of these files. */
  public record CopyToSios(List<Attributes> files) implements Task {}

  /** Every SIO writes back all that it holds. */
  public record WriteBack() implements Task {}
}
