package org.fujizuka.runtime.launch;

import java.util.List;
import org.fujizuka.config.Machine;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.Outage;

/** The JVM or JVMs in which launches run. */
public interface Hosts extends AutoCloseable {
  /** The heap of each JVM. */
  List<Long> heapBytes();

  /** What the host of each JVM has for processes. Ask while no launch is under way. */
  default List<HostRoom> rooms() {
    return List.of(HostRoom.now());
  }

  /** Starts afresh with an idle machine, on as many threads as suit so many ranks. */
  void open(Machine machine, Block block, List<Outage> outages, int ranks);

  /** Runs to the next halt, and tells the caller's own thread of the progress. */
  Halt step(Change change, Progress progress);

  /** Gets ready to start again, or throws {@link HostFailure}. */
  default void recover(WorkerLost lost) {
    throw lost;
  }

  @Override
  void close();
}
