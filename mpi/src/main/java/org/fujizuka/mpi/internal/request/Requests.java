package org.fujizuka.mpi.internal.request;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.pointtopoint.SendRequest;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.process.Waits;
import org.fujizuka.mpi.internal.transport.Operation;

/** The waits and tests that take several requests. */
public final class Requests {
  /** {@code MPI_REQUEST_NULL}, which they all pass over. */
  public static final Request NONE = new None();

  private final MpiProcess process;
  private final Waits waits;
  private final String call;
  private final Request[] requests;

  private static final class None implements Request {
    @Override
    public Status await() {
      return MessageStatus.EMPTY;
    }

    @Override
    public boolean test() {
      return true;
    }

    @Override
    public void cancel() {}

    @Override
    public void free() {}
  }

  public Requests(MpiProcess process, String call, Request[] requests) {
    process.enter(call);
    this.process = process;
    this.call = call;
    this.requests = requests;
    waits = process.waits();
  }

  static AbstractRequest own(MpiProcess process, String call, Request[] requests, int place) {
    if (requests[place] instanceof AbstractRequest handle && handle.seat.process.equals(process)) {
      return handle;
    }
    throw new MpiException(
        call
            + ": request "
            + place
            + " is null or another rank's (MPI_ERR_REQUEST). Pass what this rank's isend or"
            + " irecv returned");
  }

  /** Whether a wait or a test has yet to report it. */
  public static boolean isLive(Request request) {
    return request instanceof AbstractRequest handle && handle.isLive();
  }

  /**
   * Whether a wait or a test has reported it since this was last asked. That tells a caller which
   * requests a call has ended, with no look at all of them beforehand.
   */
  public static boolean claimEnd(Request request) {
    return request instanceof AbstractRequest handle && handle.claimEnd();
  }

  public void awaitAll() {
    List<Operation> live = new ArrayList<>(requests.length);
    for (int place = 0; place < requests.length; place++) {
      if (!NONE.equals(requests[place]) && own(process, call, requests, place).isLive()) {
        live.add(((AbstractRequest) requests[place]).operation());
      }
    }
    waits.awaitAll(call, live);
    boolean sendsAlone = true;
    for (Request request : requests) {
      if (request instanceof AbstractRequest handle) {
        sendsAlone &= handle instanceof SendRequest || !handle.isLive();
        handle.report(call);
      }
    }
    if (sendsAlone) {
      live.forEach(process.transport()::waitedFor);
    }
  }

  /** Reports at most so many finished requests, once there is one. */
  public int[] awaitSome(int most) {
    RequestArray array = RequestArray.of(process, call, requests);
    if (array.nextLive(0) >= 0) {
      waits.awaitAny(call, array);
    }
    return report(array, most);
  }

  public int[] testSome(int most) {
    RequestArray array = RequestArray.of(process, call, requests);
    waits.poll(
        call,
        array.operations(),
        () -> array.nextLive(0) < 0 || array.nextComplete(0, clockPs()) >= 0);
    return report(array, most);
  }

  public boolean testAll() {
    RequestArray array = RequestArray.of(process, call, requests);
    boolean over = waits.poll(call, array.operations(), () -> array.isAllComplete(clockPs()));
    report(array, over ? requests.length : 0);
    return over;
  }

  private long clockPs() {
    return process.endpoint().clockPs();
  }

  private int[] report(RequestArray array, int most) {
    IntArrayList finished = new IntArrayList();
    for (int place = -1; finished.size() < most; ) {
      place = array.nextComplete(place + 1, clockPs());
      if (place < 0) {
        break;
      }
      array.get(place).report(call);
      finished.add(place);
    }
    return finished.toIntArray();
  }
}
