package org.fujizuka.storage.disk;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.fujizuka.protocol.disk.DiskRequest;

/**
 * Executes the file calls of all jobs on a machine in the order of virtual time. While ranks run,
 * all access to the disk holds this object's lock.
 */
public final class DiskQueue {
  private record Waiting(LaunchDisk launch, DiskRequest request) {}

  final DescriptorPool descriptors = new DescriptorPool();
  final LongTransfers transfers = new LongTransfers();

  private final Queue<Waiting> waiting =
      new PriorityQueue<>(
          Comparator.comparingLong((Waiting each) -> each.request().atPs())
              .thenComparingInt(each -> each.request().node())
              .thenComparingInt(each -> each.launch().serial)
              .thenComparingInt(each -> each.request().rank()));

  void add(LaunchDisk launch, DiskRequest request) {
    waiting.add(new Waiting(launch, request));
  }

  void runBefore(long picos) {
    while (!waiting.isEmpty() && waiting.element().request().atPs() < picos) {
      Waiting next = waiting.remove();
      next.launch().execute(next.request());
    }
    transfers.clear();
  }

  void cancel(LaunchDisk launch) {
    waiting.removeIf(each -> each.launch() == launch);
  }
}
