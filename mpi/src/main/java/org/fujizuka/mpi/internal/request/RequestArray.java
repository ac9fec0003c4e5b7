package org.fujizuka.mpi.internal.request;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.process.OperationSet;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The state of an array of requests that a program passes again and again. Each request reports its
 * own changes, so a call need not examine them all.
 */
public final class RequestArray implements OperationSet {
  private final BitSet live = new BitSet();
  private final BitSet done = new BitSet();
  private @Nullable Request[] requests = new Request[0];
  private long[] readyPs = new long[0];
  private int size;
  private @Nullable Runnable waiter;

  /** Returns the array that some of these requests are already in, or else a new one. */
  static RequestArray of(MpiProcess process, String call, Request[] given) {
    RequestArray array = null;
    for (int index = given.length - 1; index >= 0 && array == null; index--) {
      if (given[index] instanceof AbstractRequest request && request.process.equals(process)) {
        array = request.array;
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
    for (int index = 0; index < given.length; index++) {
      if (given[index] != known[index] || given[index] == null) {
        remove(index);
        if (given[index] != Requests.NONE) {
          insert(Requests.owned(process, call, given, index), index);
        }
        known[index] = given[index];
      }
    }
  }

  private void remove(int index) {
    if (requests[index] instanceof AbstractRequest request) {
      request.array = null;
    }
    requests[index] = null;
    live.clear(index);
    done.clear(index);
  }

  /** A request is in only one array at a time, at one index. */
  private void insert(AbstractRequest request, int index) {
    if (request.array != null) {
      request.array.remove(request.index);
    }
    request.array = this;
    request.index = index;
    request.updateArray();
  }

  void update(AbstractRequest request) {
    boolean finished = request.isLive() && request.operation().isDone();
    live.set(request.index, request.isLive());
    done.set(request.index, finished);
    readyPs[request.index] = request.operation().readyPs();
    if (finished && waiter != null) {
      Runnable callback = waiter;
      waiter = null;
      callback.run();
    }
  }

  /** Sets or removes the callback for the next request that finishes. */
  @Override
  public void setWaiter(@Nullable Runnable other) {
    waiter = other;
  }

  AbstractRequest get(int index) {
    return (AbstractRequest) requireNonNull(requests[index]);
  }

  /** The next index with a live request, or -1. */
  int nextLive(int from) {
    return live.nextSetBit(from);
  }

  @Override
  public boolean hasFinished() {
    return !done.isEmpty();
  }

  /** The next index whose request is complete at {@code clockPs}, or -1. */
  int nextComplete(int from, long clockPs) {
    int index = done.nextSetBit(from);
    while (index >= 0 && readyPs[index] > clockPs) {
      index = done.nextSetBit(index + 1);
    }
    return index;
  }

  /** When the first of the finished requests is complete, but no earlier than {@code clockPs}. */
  @Override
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
    int index = done.length() - 1;
    while (index >= 0 && readyPs[index] <= clockPs) {
      index = done.previousSetBit(index - 1);
    }
    return index < 0;
  }

  /** A view of the operations, for the report of a hang. */
  @Override
  public List<Operation> operations() {
    return new AbstractList<>() {
      @Override
      public Operation get(int index) {
        return live.get(index) ? RequestArray.this.get(index).operation() : Operation.FINISHED;
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
