package org.fujizuka.runtime.hosts;

import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.config.Machine;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Outage;

/** The JVM or JVMs in which launches run. */
public interface Hosts extends AutoCloseable {
  /**
   * Waits until the hosts can be used, or throws {@link HostFailure}. Call it before all else.
   *
   * @param waiting is told once, with the reason, if the wait is long
   */
  default void awaitReady(Consumer<String> waiting) {}

  /** The heap of each JVM. */
  List<Long> heapBytes();

  /** What the host of each JVM has for processes. Ask while no launch is under way. */
  default List<HostCapacity> capacities() {
    return List.of(HostCapacity.now());
  }

  /** Starts afresh with an idle machine, on as many threads as suit so many ranks. */
  void beginPeriod(Machine machine, Block block, List<Outage> outages, int ranks);

  /** Runs to the next halt, and tells the caller's own thread of the progress. */
  Halt step(SimulationStep change, ProgressListener progress);

  /** Gets ready to start again, or throws {@link HostFailure}. */
  default void recover(WorkerLost lost) {
    throw lost;
  }

  /**
   * Releases all threads, ports and processes. It may be called more than once, and from a shutdown
   * hook while a step is under way.
   */
  @Override
  void close();
}
