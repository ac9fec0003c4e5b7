package org.fujizuka.mpi.acp;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.fujizuka.mpi.MpiException;

/** Lists whose copies are worked out as they are read. */
final class Lists {
  private Lists() {}

  static List<CopyList.Copy> of(long size, IntFunction<CopyList.Copy> copy) {
    if (size > Integer.MAX_VALUE) {
      throw new MpiException(
          "a list of " + size + " copies is too long for one master. Use smaller groups");
    }
    return new AbstractList<>() {
      @Override
      public CopyList.Copy get(int index) {
        return copy.apply(Objects.checkIndex(index, size()));
      }

      @Override
      public int size() {
        return (int) size;
      }
    };
  }

  /**
   * Copy {@code v - 1} fills the member {@code v} places after the root, once its parent has been
   * filled.
   */
  static List<CopyList.Copy> tree(
      int members, int root, int buffer, long bytes, IntUnaryOperator parent) {
    if (root < 0 || root >= members) {
      throw new MpiException(
          "a group of " + members + " has no root " + root + ". Give a rank of the group");
    }
    return of(
        members - 1L,
        index -> {
          int from = parent.applyAsInt(index + 1);
          return new CopyList.Copy(
              new CopyList.Place((root + index + 1) % members, buffer, 0),
              new CopyList.Place((root + from) % members, buffer, 0),
              bytes,
              from - 1);
        });
  }
}
