package org.fujizuka.mpi.internal.request;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an array of requests that a program passes again and again. The requests report
 * their own changes, so a call need not look into any of them.
 */
public final class RequestArray {
  private final BitSet live = new BitSet();
  private final BitSet done = new BitSet();
  private @Nullable Request[] requests = new Request[0];
  private long[] readyPs = new long[0];
  private int size;
  private @Nullable Runnable waiter;

  /** The one that some of these requests are in already, or else a new one. */
  static RequestArray of(MpiProcess process, String call, Request[] given) {
    RequestArray array = null;
    for (int place = given.length - 1; place >= 0 && array == null; place--) {
      if (given[place] instanceof AbstractRequest handle && handle.seat.process.equals(process)) {
        array = handle.array;
      }
    }
    array = array == null ? new RequestArray() : array;
    array.track(process, call, given);
    return array;
  }

  @SuppressWarnings("ReferenceEquality")
  private void track(MpiProcess process, String call, Request[] given) {
    if (given.length > requests.length) {
      requests = Arrays.copyOf(requests, 2 * given.length);
      readyPs = Arrays.copyOf(readyPs, requests.length);
    }
    while (size > given.length) {
      remove(--size);
    }
    size = given.length;
    @Nullable Request[] known = requests;
    for (int place = 0; place < given.length; place++) {
      if (given[place] != known[place] || given[place] == null) {
        remove(place);
        if (given[place] != Requests.NONE) {
          insert(Requests.own(process, call, given, place), place);
        }
        known[place] = given[place];
      }
    }
  }

  private void remove(int place) {
    if (requests[place] instanceof AbstractRequest handle) {
      handle.array = null;
    }
    requests[place] = null;
    live.clear(place);
    done.clear(place);
  }

  /** A request is in one place of one array at a time. */
  private void insert(AbstractRequest handle, int place) {
    if (handle.array != null) {
      handle.array.remove(handle.index);
    }
    handle.array = this;
    handle.index = place;
    handle.updateArray();
  }

  void update(AbstractRequest handle) {
    boolean finished = handle.isLive() && handle.operation().isDone();
    live.set(handle.index, handle.isLive());
    done.set(handle.index, finished);
    readyPs[handle.index] = handle.operation().readyPs();
    if (finished && waiter != null) {
      Runnable told = waiter;
      waiter = null;
      told.run();
    }
  }

  /** Sets or removes what hears of the next end of a request. */
  public void setWaiter(@Nullable Runnable other) {
    waiter = other;
  }

  AbstractRequest get(int place) {
    return (AbstractRequest) requireNonNull(requests[place]);
  }

  /** The next place with a live request, or -1. */
  int nextLive(int from) {
    return live.nextSetBit(from);
  }

  public boolean hasFinished() {
    return !done.isEmpty();
  }

  /** The next place whose request has finished by a time, or -1. */
  int nextComplete(int from, long clockPs) {
    int place = done.nextSetBit(from);
    while (place >= 0 && readyPs[place] > clockPs) {
      place = done.nextSetBit(place + 1);
    }
    return place;
  }

  /** When the first of the finished ones is over, and no earlier than a time. */
  public long firstCompletionPs(long clockPs) {
    long first = Long.MAX_VALUE;
    for (int at = done.nextSetBit(0); at >= 0 && first > clockPs; at = done.nextSetBit(at + 1)) {
      first = Math.min(first, readyPs[at]);
    }
    return Math.max(first, clockPs);
  }

  boolean isAllComplete(long clockPs) {
    if (!done.equals(live)) {
      return false;
    }
    int place = done.length() - 1;
    while (place >= 0 && readyPs[place] <= clockPs) {
      place = done.previousSetBit(place - 1);
    }
    return place < 0;
  }

  /** A view of the operations, for the report of a hang. */
  public List<Operation> operations() {
    return new AbstractList<>() {
      @Override
      public Operation get(int place) {
        return live.get(place) ? RequestArray.this.get(place).operation() : CommState.FINISHED;
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
