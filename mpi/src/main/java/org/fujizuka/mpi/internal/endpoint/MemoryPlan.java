package org.fujizuka.mpi.internal.endpoint;

import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mca.Mca.Parameter;
import org.fujizuka.config.mpi.MemoryFormula;
import org.fujizuka.config.mpi.RingCosts;
import org.fujizuka.jobs.placement.Placement;

/**
 * The library's buffers, as the user set them or as {@code common_tofu_memory_limit} tunes them.
 *
 * @param fixedBytes what a process holds with no peer and no communicator
 * @param savingBytes the Medium buffer of each peer, or the one Shared buffer
 * @param limitBytes 0 for none
 */
public record MemoryPlan(
    MemoryFormula formula,
    long fixedBytes,
    int memberBytes,
    int maxFastPeers,
    long largeBytes,
    long savingBytes,
    boolean shared,
    long limitBytes) {
  private static final Parameter FAST = Parameter.COMMON_TOFU_MAX_FASTMODE_PROCS;
  private static final Parameter LARGE = Parameter.COMMON_TOFU_LARGE_RECV_BUF_SIZE;
  private static final Parameter WORK_AREA = Parameter.COLL_TUNED_PREALLOC_SIZE;

  static MemoryPlan of(Machine machine, Mca mca, Placement placement) {
    MemoryFormula formula = machine.memory();
    MemoryFormula.Row row = formula.row(placement.mostPerNode());
    // The formula's base includes a work area of the default size.
    long moreWorkArea = (long) (mca.get(WORK_AREA) - machine.mca().get(WORK_AREA)) << 20;
    long fixedBytes =
        Math.max(0, row.baseBytes() + moreWorkArea) + (long) row.processBytes() * placement.ranks();
    RingCosts rings = machine.mpi().rings();
    if (rings != null) {
      return new MemoryPlan(
          formula,
          fixedBytes + rings.ringBytes() * (placement.ranks() - 1L),
          row.memberBytes(),
          0,
          0,
          0,
          false,
          0);
    }
    boolean shared = mca.get(Parameter.COMMON_TOFU_MEMORY_SAVING_METHOD) == 2;
    Parameter saving =
        shared
            ? Parameter.COMMON_TOFU_SHARED_RECV_BUF_SIZE
            : Parameter.COMMON_TOFU_MEDIUM_RECV_BUF_SIZE;
    MemoryPlan requested =
        new MemoryPlan(
            formula,
            fixedBytes,
            row.memberBytes(),
            mca.get(FAST) < 0 || !machine.mpi().memorySaving() ? Integer.MAX_VALUE : mca.get(FAST),
            mca.isOn(Parameter.COMMON_TOFU_USE_MEMORY_POOL) && !mca.isGiven(LARGE)
                ? formula.pooledLargeBufferBytes()
                : mca.get(LARGE),
            shared ? Long.highestOneBit(2L * mca.get(saving) - 1) : mca.get(saving),
            shared,
            (long) Math.max(0, mca.get(Parameter.COMMON_TOFU_MEMORY_LIMIT)) << 20);
    return requested.limitBytes == 0 ? requested : requested.tuned(mca, saving, placement.ranks());
  }

  private MemoryPlan tuned(Mca mca, Parameter saving, int ranks) {
    int peers = mca.getOrElse(Parameter.COMMON_TOFU_MEMORY_LIMIT_PEERS, ranks);
    Predicate<MemoryPlan> fits =
        each -> each.bytes(peers, Math.min(peers, each.maxFastPeers), ranks + 1L) <= limitBytes;
    boolean allGiven = Stream.of(FAST, LARGE, saving).allMatch(mca::isGiven);
    MemoryPlan fewer =
        mca.isGiven(FAST) && !allGiven
            ? this
            : largest(0, maxFastPeers, fast -> with(fast, largeBytes, savingBytes), fits);
    MemoryPlan smaller =
        mca.isGiven(LARGE) && !allGiven
            ? fewer
            : largest(
                LARGE.least(),
                largeBytes,
                large -> with(fewer.maxFastPeers, large, savingBytes),
                fits);
    return mca.isGiven(saving) && !allGiven
        ? smaller
        : largest(
            saving.least(),
            savingBytes,
            bytes ->
                with(
                    smaller.maxFastPeers,
                    smaller.largeBytes,
                    shared ? Long.highestOneBit(bytes) : bytes),
            fits);
  }

  /** Returns the plan for the largest value that fits, or else for the least value. */
  private static MemoryPlan largest(
      long least, long most, LongFunction<MemoryPlan> planOf, Predicate<MemoryPlan> fits) {
    long low = least;
    for (long high = most; low < high; ) {
      long middle = (low + high + 1) / 2;
      if (fits.test(planOf.apply(middle))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return planOf.apply(low);
  }

  private MemoryPlan with(long fast, long large, long saving) {
    return new MemoryPlan(
        formula, fixedBytes, memberBytes, (int) fast, large, saving, shared, limitBytes);
  }

  /** The formula of Fujitsu's guide. {@code members} is summed over all communicators. */
  long bytes(long peers, long fastPeers, long members) {
    return fixedBytes
        + peers * formula.peerBytes()
        + fastPeers * (largeBytes + formula.smallBufferBytes())
        + (shared ? savingBytes : (peers - fastPeers) * savingBytes)
        + members * memberBytes;
  }
}
