package org.fujizuka.mpi.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.transport.Operation;

/** The waits and tests that take several requests. */
final class Requests {
  private final MpiProcess process;
  private final Waits waits;
  private final String call;
  private final Handle[] handles;
  private final List<Operation> live;

  Requests(MpiProcess process, String call, Request[] requests) {
    process.enter(call);
    this.process = process;
    this.call = call;
    waits = process.waits();
    handles = new Handle[requests.length];
    live = new ArrayList<>(requests.length);
    for (int i = 0; i < requests.length; i++) {
      if (!(requests[i] instanceof Handle handle) || !handle.seat.process.equals(process)) {
        throw new MpiException(
            call
                + ": request "
                + i
                + " is null or another rank's (MPI_ERR_REQUEST). Pass what this rank's isend or"
                + " irecv returned");
      }
      handles[i] = handle;
      if (handle.isLive()) {
        live.add(handle.operation());
      }
    }
  }

  void awaitAll() {
    waits.awaitAll(call, live);
    boolean sendsAlone = true;
    for (Handle handle : handles) {
      sendsAlone &= handle instanceof SendHandle;
      handle.report(call);
    }
    if (sendsAlone) {
      live.forEach(process.transport()::waitedFor);
    }
  }

  /** Reports at most so many finished requests, once there is one. */
  int[] awaitSome(int most) {
    if (!live.isEmpty()) {
      waits.awaitAny(call, live);
    }
    return report(most);
  }

  int[] testSome(int most) {
    waits.poll(call, live, () -> live.isEmpty() || live.stream().anyMatch(waits::isOver));
    return report(most);
  }

  boolean testAll() {
    boolean over = waits.poll(call, live, () -> live.stream().allMatch(waits::isOver));
    report(over ? handles.length : 0);
    return over;
  }

  private int[] report(int most) {
    IntArrayList finished = new IntArrayList();
    for (int i = 0; i < handles.length && finished.size() < most; i++) {
      if (handles[i].isLive() && waits.isOver(handles[i].operation())) {
        handles[i].report(call);
        finished.add(i);
      }
    }
    return finished.toIntArray();
  }
}
