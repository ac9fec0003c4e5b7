package org.fujizuka.mpi.internal.io;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.data.Packing;
import org.jspecify.annotations.Nullable;

/**
 * A collective read or write. Where the ranks' ranges interleave, a few aggregators each take one
 * part of the file and move it in large requests. Otherwise each rank moves its own.
 */
final class TwoPhase {
  private static final int RANGES = 0;
  private static final int DATA = 1;

  private final Comm comm;
  private final RankFile file;
  private final boolean write;
  private final StorageCosts.Collective costs;
  private long fileEnd = Long.MAX_VALUE;
  private @Nullable StorageException fault;

  TwoPhase(Comm comm, RankFile file, boolean write, StorageCosts.Collective costs) {
    this.comm = comm;
    this.file = file;
    this.write = write;
    this.costs = costs;
  }

  /** Returns the bytes moved for this rank. */
  long run(FileAccess own) {
    long[] before = {0};
    comm.exscan(Buffer.of(new long[] {own.end()}), Buffer.of(before), Op.MAX);
    long[] all = {
      -own.start(),
      own.end(),
      own.start() < before[0] ? 1 : 0,
      Packing.hasContents(own.data()) ? 1 : 0
    };
    comm.allreduce(Buffer.IN_PLACE, Buffer.of(all), Op.MAX);
    if (all[2] == 0) {
      perform(List.of(own));
    } else {
      exchange(own, -all[0], all[1], all[3] == 1);
    }
    long[] end = {-fileEnd};
    comm.allreduce(Buffer.IN_PLACE, Buffer.of(end), Op.MAX);
    SharedFile.agree(comm, fault);
    return own.bytesBefore(-end[0]);
  }

  private void perform(List<FileAccess> accesses) {
    try {
      fileEnd = FileAccess.perform(accesses, file, write, costs);
    } catch (StorageException failed) {
      fault = failed;
    }
  }

  private void exchange(FileAccess own, long start, long end, boolean real) {
    long origin = start - start % costs.alignmentBytes();
    long partBytes =
        Math.ceilDiv(
                end - origin, Math.min(comm.size(), costs.aggregators()) * costs.alignmentBytes())
            * costs.alignmentBytes();
    int[] clients = new int[(int) Math.ceilDiv(end - origin, partBytes)];
    int stride = comm.size() / clients.length;
    SortedMap<Integer, FileAccess> parts = own.split(origin, partBytes);
    parts.keySet().forEach(part -> clients[part] = 1);
    comm.allreduce(Buffer.IN_PLACE, Buffer.of(clients), Op.SUM);
    List<Request> requests = new ArrayList<>();
    parts.forEach(
        (part, access) -> {
          requests.add(comm.isend(Buffer.of(access.ranges()), part * stride, RANGES));
          requests.add(
              write
                  ? comm.isend(access.data(), part * stride, DATA)
                  : comm.irecv(access.data(), part * stride, DATA));
        });
    if (comm.rank() % stride == 0 && comm.rank() / stride < clients.length) {
      aggregate(clients[comm.rank() / stride], real);
    }
    requests.forEach(Request::await);
  }

  private void aggregate(int clients, boolean real) {
    SortedMap<Integer, FileAccess> byRank = new TreeMap<>();
    for (int client = 0; client < clients; client++) {
      Status next = comm.probe(Comm.ANY_SOURCE, RANGES);
      long[] ranges = new long[(int) (next.bytes() / Long.BYTES)];
      comm.recv(Buffer.of(ranges), next.source(), RANGES);
      byRank.put(
          next.source(), new FileAccess(ranges, Packing.allocate(FileAccess.bytes(ranges), real)));
    }
    if (!write) {
      perform(List.copyOf(byRank.values()));
    }
    List<Request> requests = new ArrayList<>();
    byRank.forEach(
        (rank, access) ->
            requests.add(
                write
                    ? comm.irecv(access.data(), rank, DATA)
                    : comm.isend(access.data(), rank, DATA)));
    requests.forEach(Request::await);
    if (write) {
      perform(List.copyOf(byRank.values()));
    }
  }
}
