package org.fujizuka.cluster.submitter;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntFunction;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.run.RunMessage;
import org.jspecify.annotations.Nullable;

/** The submitter's side of one worker's {@link RemoteDisk}. */
final class DiskService {
  private final IntFunction<@Nullable Disk> diskOfLaunch;

  /** The calls whose results the worker has yet to get. */
  private final Queue<RunMessage.Queued> open =
      new PriorityQueue<>(Comparator.comparingLong(each -> each.request().atPs()));

  /** {@code diskOfLaunch} returns null for a launch that has ended. */
  DiskService(IntFunction<@Nullable Disk> diskOfLaunch) {
    this.diskOfLaunch = diskOfLaunch;
  }

  RunMessage.DiskResults answer(RunMessage.DiskCalls calls) {
    for (RunMessage.Queued call : calls.calls()) {
      requireNonNull(diskOfLaunch.apply(call.launch())).queue(call.request());
      open.add(call);
    }
    List<RunMessage.Finished> results = new ArrayList<>();
    while (!open.isEmpty() && open.element().request().atPs() < calls.beforePs()) {
      RunMessage.Queued call = open.remove();
      Disk disk = diskOfLaunch.apply(call.launch());
      if (disk != null) {
        int rank = call.request().rank();
        results.add(
            new RunMessage.Finished(call.launch(), rank, disk.result(rank, calls.beforePs())));
      }
    }
    return new RunMessage.DiskResults(List.copyOf(results));
  }

  RunMessage.DiskResults answer(RunMessage.DiskBlock block) {
    DiskResult result =
        requireNonNull(diskOfLaunch.apply(block.launch())).move(block.rank(), block.block());
    return new RunMessage.DiskResults(
        List.of(new RunMessage.Finished(block.launch(), block.rank(), result)));
  }
}
