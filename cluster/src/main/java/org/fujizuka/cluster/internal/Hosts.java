package org.fujizuka.cluster.internal;

import java.util.List;
import org.fujizuka.protocol.LaunchResult;

/** The JVM or JVMs in which a job's launches run. */
public interface Hosts extends AutoCloseable {
  /** The heap of each JVM. */
  List<Long> heapBytes();

  /** Runs one {@code mpiexec} to its end, and tells the caller's own thread of the progress. */
  LaunchResult launch(Stage stage, JobRun.Order order, Progress progress);

  /** Gets ready to start a launch again, or throws {@link ClusterException}. */
  default void recover(WorkerLost lost) {
    throw lost;
  }

  @Override
  void close();
}
