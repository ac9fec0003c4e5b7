package org.fujizuka.mpi.internal;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an array of requests that a program passes again and again. The requests report
 * their own changes, so a call need not look into any of them.
 */
final class RequestArray {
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
      if (given[place] instanceof Handle handle && handle.seat.process.equals(process)) {
        array = handle.array;
      }
    }
    array = array == null ? new RequestArray() : array;
    array.follow(process, call, given);
    return array;
  }

  @SuppressWarnings("ReferenceEquality")
  private void follow(MpiProcess process, String call, Request[] given) {
    if (given.length > requests.length) {
      requests = Arrays.copyOf(requests, 2 * given.length);
      readyPs = Arrays.copyOf(readyPs, requests.length);
    }
    while (size > given.length) {
      vacate(--size);
    }
    size = given.length;
    @Nullable Request[] known = requests;
    for (int place = 0; place < given.length; place++) {
      if (given[place] != known[place] || given[place] == null) {
        vacate(place);
        if (given[place] != Requests.NONE) {
          seat(Requests.own(process, call, given, place), place);
        }
        known[place] = given[place];
      }
    }
  }

  private void vacate(int place) {
    if (requests[place] instanceof Handle handle) {
      handle.array = null;
    }
    requests[place] = null;
    live.clear(place);
    done.clear(place);
  }

  /** A request is in one place of one array at a time. */
  private void seat(Handle handle, int place) {
    if (handle.array != null) {
      handle.array.vacate(handle.place);
    }
    handle.array = this;
    handle.place = place;
    handle.tellArray();
  }

  void update(Handle handle) {
    boolean finished = handle.isLive() && handle.operation().isDone();
    live.set(handle.place, handle.isLive());
    done.set(handle.place, finished);
    readyPs[handle.place] = handle.operation().readyPs();
    if (finished && waiter != null) {
      Runnable told = waiter;
      waiter = null;
      told.run();
    }
  }

  /** Sets or removes what hears of the next end of a request. */
  void tell(@Nullable Runnable other) {
    waiter = other;
  }

  Handle get(int place) {
    return (Handle) requireNonNull(requests[place]);
  }

  /** The next place with a live request, or -1. */
  int nextLive(int from) {
    return live.nextSetBit(from);
  }

  boolean hasFinished() {
    return !done.isEmpty();
  }

  /** The next place whose request has finished by a time, or -1. */
  int nextOver(int from, long clockPs) {
    int place = done.nextSetBit(from);
    while (place >= 0 && readyPs[place] > clockPs) {
      place = done.nextSetBit(place + 1);
    }
    return place;
  }

  /** When the first of the finished ones is over, and no earlier than a time. */
  long firstOverPs(long clockPs) {
    long first = Long.MAX_VALUE;
    for (int at = done.nextSetBit(0); at >= 0 && first > clockPs; at = done.nextSetBit(at + 1)) {
      first = Math.min(first, readyPs[at]);
    }
    return Math.max(first, clockPs);
  }

  boolean isAllOver(long clockPs) {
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
  List<Operation> operations() {
    return new AbstractList<>() {
      @Override
      public Operation get(int place) {
        return live.get(place) ? RequestArray.this.get(place).operation() : Seat.FINISHED;
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
