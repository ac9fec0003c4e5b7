package org.fujizuka.bridge.rank;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.handles.RequestObject;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.internal.request.Requests;

/**
 * An array of request handles in a process, and the requests that they stand for. A long array is
 * cached between calls, so that only the handles that have changed are looked up.
 */
public final class RequestArray {
  private static final int CACHED_FROM = 64;
  private static final int MOST_CACHED = 4;
  private static final int MOST_HANDLES = 1 << 27;

  private final long address;
  private final int width;
  private byte[] known = new byte[0];
  private byte[] fresh = new byte[0];
  private Request[] requests = new Request[0];

  private RequestArray(long address, int width) {
    this.address = address;
    this.width = width;
  }

  /** Reads {@code count} handles from a pointer argument. */
  public static RequestArray at(Call call, String parameter, int count) {
    if (count < 0 || count > MOST_HANDLES) {
      throw MpiErrors.of("COUNT", parameter + " would have " + count + " items", "Check the count");
    }
    RequestArray handles = new RequestArray(call.word(parameter), call.width(parameter));
    if (count >= CACHED_FROM) {
      handles = handles.cachedIn(call.rank.state.requestArrays);
    }
    handles.read(call.rank, parameter, count);
    return handles;
  }

  /** Wraps one handle that was passed by value, and so is never written back. */
  public static RequestArray of(Call call, String parameter) {
    RequestArray one = new RequestArray(0, Long.BYTES);
    one.requests = new Request[] {requestOf(call.rank, call.word(parameter), parameter)};
    return one;
  }

  private RequestArray cachedIn(List<RequestArray> kept) {
    for (RequestArray each : kept) {
      if (each.address == address && each.width == width) {
        return each;
      }
    }
    if (kept.size() == MOST_CACHED) {
      kept.removeFirst();
    }
    kept.add(this);
    return this;
  }

  private void read(NativeRank rank, String parameter, int count) {
    int bytes = count * width;
    int before = requests.length;
    if (bytes > known.length) {
      known = Arrays.copyOf(known, Math.max(bytes, known.length + known.length / 2));
      fresh = new byte[known.length];
    }
    if (count != before) {
      requests = Arrays.copyOf(requests, count);
    }
    if (count > before) {
      Arrays.fill(requests, before, count, Requests.NONE);
      Arrays.fill(known, before * width, bytes, (byte) 0);
    }
    if (count > 0) {
      rank.memory.read(new long[] {address, bytes}, 1, fresh, 0);
    }
    for (int from = 0; from < bytes; from += width) {
      int skipped = Arrays.mismatch(known, from, bytes, fresh, from, bytes);
      if (skipped < 0) {
        break;
      }
      int place = (from + skipped) / width;
      from = place * width;
      requests[place] = requestOf(rank, handle(fresh, place), parameter);
      System.arraycopy(fresh, from, known, from, width);
    }
  }

  private static Request requestOf(NativeRank rank, long handle, String parameter) {
    return handle == 0
        ? Requests.NONE
        : rank.handles.get(RequestObject.class, handle, parameter).request();
  }

  private long handle(byte[] bytes, int place) {
    ByteBuffer all = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    return width == Integer.BYTES ? all.getInt(place * width) : all.getLong(place * width);
  }

  public long handle(int place) {
    return handle(known, place);
  }

  /** Returns the requests, with {@link Requests#NONE} for each null handle. */
  public Request[] requests() {
    return requests;
  }

  /** Makes a handle null in this copy. {@link #write} updates the process. */
  public void clear(int place) {
    requests[place] = Requests.NONE;
    Arrays.fill(known, place * width, (place + 1) * width, (byte) 0);
  }

  public void write(NativeRank rank, int from, int to) {
    if (to > from) {
      rank.memory.write(
          new long[] {address + (long) from * width, (long) (to - from) * width},
          1,
          known,
          from * width);
    }
  }
}
