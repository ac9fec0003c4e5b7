package org.fujizuka.bridge.memory;

/**
 * How one process's memory is backed. {@code struct paging} in {@code memory.h} has the same
 * fields.
 *
 * @param pageBytes the page of the heap and of the program's static data
 * @param mmapThresholdBytes the size from which a block gets pages of its own
 * @param trimThresholdBytes the free space at which the pool of smaller blocks shrinks
 * @param topPadBytes the spare room that the pool keeps
 * @param threadHeaps how many threads may get a prepaged heap of their own
 * @param perturbByte the value of {@code MALLOC_PERTURB_}, or 0
 */
public record PagingSettings(
    long normalPageBytes,
    long pageBytes,
    long stackPageBytes,
    boolean prepagesBss,
    boolean prepagesStacks,
    boolean prepagesHeap,
    long mmapThresholdBytes,
    long trimThresholdBytes,
    long topPadBytes,
    long threadHeaps,
    long threadHeapBytes,
    long perturbByte) {

  /** Returns the contents of {@code struct paging}. */
  public long[] words() {
    return new long[] {
      normalPageBytes,
      pageBytes,
      stackPageBytes,
      prepagesBss ? 1 : 0,
      prepagesStacks ? 1 : 0,
      prepagesHeap ? 1 : 0,
      mmapThresholdBytes,
      trimThresholdBytes,
      topPadBytes,
      threadHeaps,
      threadHeapBytes,
      perturbByte
    };
  }
}
