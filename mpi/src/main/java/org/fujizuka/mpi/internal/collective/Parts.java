package org.fujizuka.mpi.internal.collective;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Packed bytes, cut into consecutive parts.
 *
 * @param offsets where each part starts, and the last ends; null if they are as even as can be, in
 *     whole {@code unit}s and with the first ones longer
 */
public record Parts(Buffer whole, int count, long unit, long @Nullable [] offsets) {
  public static final Parts NONE = even(Buffer.ofSize(0), 1, 1);

  public static Parts even(Buffer whole, int count, long unit) {
    return new Parts(whole, count, unit, null);
  }

  /** Parts of these sizes, with no contents yet. Equal ones need no array of offsets. */
  public static Parts sized(int count, IntToLongFunction bytesOf) {
    long each = bytesOf.applyAsLong(0);
    if (IntStream.range(1, count).allMatch(index -> bytesOf.applyAsLong(index) == each)) {
      return even(Buffer.ofSize(each * count), count, 1);
    }
    long[] offsets = new long[count + 1];
    for (int index = 0; index < count; index++) {
      offsets[index + 1] = offsets[index] + bytesOf.applyAsLong(index);
    }
    return new Parts(Buffer.ofSize(offsets[count]), count, 1, offsets);
  }

  /** The same parts, in another buffer. */
  public Parts over(Buffer other) {
    return new Parts(other, count, unit, offsets);
  }

  public long offset(int index) {
    if (offsets != null) {
      return offsets[index];
    }
    long units = whole.bytes() / unit;
    return (units / count * index + Math.min(index, units % count)) * unit;
  }

  public Buffer get(int index) {
    return range(index, index + 1);
  }

  public Buffer range(int from, int to) {
    long start = offset(from);
    return whole.slice(start, offset(to) - start);
  }

  public boolean isEven() {
    return offsets == null;
  }
}
