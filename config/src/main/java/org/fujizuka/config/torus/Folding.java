package org.fujizuka.config.torus;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lays one logical dimension on some of a block's axes. Each method gives, for every logical
 * position, an offset of the node number; a node is the sum of its dimensions' offsets.
 */
public final class Folding {
  /** What the step from a ring's last position to its first costs, from best to worst. */
  public enum Closing {
    ONE_HOP,
    TWO_HOPS,
    /** One hop, but only if the path winds round a whole physical ring. */
    WINDING,
    FAR
  }

  private Folding() {}

  /**
   * A snake through the axes, the last changing fastest. Consecutive positions are one hop apart.
   */
  public static int[] path(Block block, int[] axes, int length) {
    int[] offsets = new int[length];
    for (int position = 0; position < length; position++) {
      int rest = position;
      for (int i = axes.length - 1; i >= 0; i--) {
        int extent = block.extent(axes[i]);
        int step = rest % extent;
        rest /= extent;
        offsets[position] += (rest % 2 == 0 ? step : extent - 1 - step) * block.stride(axes[i]);
      }
    }
    return offsets;
  }

  /** Like a path, but it ends near its start. {@link #closing} says how near. */
  public static int[] ring(Block block, int[] axes, int length) {
    int across = across(block, axes);
    if (length <= 2 || across < 0) {
      return path(block, winding(block, axes, length).orElse(axes), length);
    }
    int[] along = Arrays.stream(axes).filter(axis -> axis != across).toArray();
    int[] rows = path(block, along, Math.ceilDiv(length, block.extent(across)));
    return ladder(rows, block.stride(across), length);
  }

  public static Closing closing(Block block, int[] axes, int length) {
    if (length <= 2) {
      return Closing.ONE_HOP;
    }
    int across = across(block, axes);
    if (across < 0) {
      boolean wholeRing =
          axes.length == 1 && block.wraps(axes[0]) && block.extent(axes[0]) == length;
      return wholeRing
          ? Closing.ONE_HOP
          : winding(block, axes, length).isPresent() ? Closing.WINDING : Closing.FAR;
    }
    return block.wraps(across) || length % 2 == 0 ? Closing.ONE_HOP : Closing.TWO_HOPS;
  }

  /** The short axis that a ring crosses on its way back: a ring of three, else a pair, else -1. */
  private static int across(Block block, int[] axes) {
    int pair = -1;
    for (int axis : axes) {
      if (block.extent(axis) == 3 && block.wraps(axis)) {
        return axis;
      } else if (block.extent(axis) == 2) {
        pair = axis;
      }
    }
    return pair;
  }

  /**
   * Goes up the rows on side 0 and back on side 1. Positions beyond two a row are detours through
   * side 2, which neighbours both: two for a pair of rows on the way up, and one at the turn.
   */
  private static int[] ladder(int[] rows, int side, int length) {
    int[] offsets = new int[length];
    int detours = length - 2 * rows.length;
    int at = 0;
    for (int row = 0; row < rows.length; row++) {
      offsets[at++] = rows[row];
      if (row % 2 == 0 && detours >= 2 && row + 1 < rows.length) {
        offsets[at++] = rows[row] + 2 * side;
        offsets[at++] = rows[row + 1] + 2 * side;
        detours -= 2;
      }
    }
    if (detours > 0) {
      offsets[at++] = rows[rows.length - 1] + 2 * side;
    }
    for (int row = rows.length - 1; at < length; row--) {
      offsets[at++] = rows[row] + side;
    }
    return offsets;
  }

  /** The order of two axes in which a snake through all their nodes ends beside its start. */
  private static Optional<int[]> winding(Block block, int[] axes, int length) {
    return axes.length != 2 || block.capacity(axes) != length
        ? Optional.empty()
        : Stream.of(axes, new int[] {axes[1], axes[0]})
            .filter(order -> block.wraps(order[0]) && block.extent(order[0]) % 2 == 0)
            .findFirst();
  }
}
