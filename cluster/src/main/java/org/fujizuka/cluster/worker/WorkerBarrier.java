package org.fujizuka.cluster.worker;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fujizuka.cluster.connection.RunConnections;
import org.fujizuka.kernel.EventBatch;
import org.fujizuka.kernel.WindowReport;
import org.fujizuka.kernel.window.JvmBarrier;
import org.fujizuka.kernel.window.PartitionRange;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.runtime.engine.Monitor;

/**
 * The barrier between workers. After each window, a worker sends every other one a single message,
 * with its own sums and the batches for that worker. So a report cannot overtake a batch, and no
 * coordinator adds a round trip.
 */
public final class WorkerBarrier implements JvmBarrier {
  private final RunConnections connections;
  private final List<String> workers;
  private final int self;
  private final int partitions;
  private final RemoteDisk disk;
  private final Monitor monitor;

  WorkerBarrier(
      RunConnections connections,
      List<String> workers,
      int self,
      int partitions,
      RemoteDisk disk,
      Monitor monitor) {
    this.disk = disk;
    this.connections = connections;
    this.workers = workers;
    this.self = self;
    this.partitions = partitions;
    this.monitor = monitor;
  }

  @Override
  public WindowReport exchange(WindowReport[] own) {
    disk.flush();
    WindowReport sum = WindowReport.sum(own);
    Map<Integer, List<EventBatch>> byWorker =
        Arrays.stream(own)
            .flatMap(report -> report.batches().stream())
            .collect(
                Collectors.groupingBy(
                    batch -> PartitionRange.jvmOf(batch.partition(), partitions, workers.size())));
    for (int step = 1; step < workers.size(); step++) {
      int other = (self + step) % workers.size();
      monitor.exchanged(
          connections
              .to(workers.get(other))
              .send(new RunMessage.WindowEnd(sum.with(byWorker.getOrDefault(other, List.of())))));
    }
    WindowReport[] theirs = new WindowReport[workers.size() - 1];
    Arrays.setAll(
        theirs,
        i ->
            ((RunMessage.WindowEnd)
                    connections
                        .to(workers.get(Math.floorMod(self - 1 - i, workers.size())))
                        .receive())
                .report());
    return WindowReport.sum(theirs)
        .with(Arrays.stream(theirs).flatMap(report -> report.batches().stream()).toList());
  }
}
