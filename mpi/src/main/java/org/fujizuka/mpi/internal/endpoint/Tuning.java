package org.fujizuka.mpi.internal.endpoint;

import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mca.Mca.Parameter;
import org.fujizuka.config.mpi.MpiCosts;
import org.fujizuka.jobs.placement.Placement;

/** The MCA parameters in the form that a message needs. */
public final class Tuning {
  public final MemoryPlan memory;

  /** The sends to a peer after which it may turn fast. */
  public final int fastAfterSends;

  public final long savingEagerLimit;
  public final long savingPs;

  /** Replaces the limit that depends on distance, unless it is negative. */
  public final long fixedEagerLimit;

  /** What fits a Large buffer that has been made smaller. */
  public final long largeEagerLimit;

  /** The collectives' scratch space that is set aside from the start. */
  final long workAreaBytes;

  private final int timeoutSeconds;
  public final int tnis;
  public final boolean hasty;
  public final boolean multiPath;

  private Tuning(Machine machine, Mca mca, MemoryPlan memory) {
    MpiCosts costs = machine.mpi();
    int header = costs.headerBytes();
    int given = mca.getOrElse(Parameter.BTL_TOFU_EAGER_LIMIT, -1);
    long mediumBytes =
        memory.shared()
            ? mca.get(Parameter.COMMON_TOFU_MEDIUM_RECV_BUF_SIZE)
            : memory.savingBytes();
    this.memory = memory;
    fastAfterSends =
        !costs.memorySaving()
            ? 0
            : Math.max(
                0,
                mca.get(Parameter.COMMON_TOFU_FASTMODE_THRESHOLD) - costs.setupCountsAsMessages());
    savingEagerLimit =
        !costs.memorySaving()
            ? Long.MAX_VALUE
            : mediumBytes / costs.mediumBufferSlots() - header + 1;
    savingPs = memory.shared() ? costs.sharedBufferPs() : costs.memorySavingPs();
    fixedEagerLimit =
        given < 0
            ? -1
            : costs.firstRendezvousBytes(
                Math.min(
                    Math.max(given, costs.leastEagerLimitBytes()), costs.mostEagerLimitBytes()),
                true);
    largeEagerLimit =
        costs.rings() == null && memory.largeBytes() < machine.memory().pooledLargeBufferBytes()
            ? costs.firstRendezvousBytes(
                (long) (memory.largeBytes() * costs.largeBufferEagerShare()), true)
            : Long.MAX_VALUE;
    int mostTnis = mca.get(Parameter.COMMON_TOFU_MAX_TNIS);
    tnis = Math.min(machine.network().tnis(), mostTnis < 1 ? Integer.MAX_VALUE : mostTnis);
    workAreaBytes = (long) mca.get(Parameter.COLL_TUNED_PREALLOC_SIZE) << 20;
    timeoutSeconds = mca.get(Parameter.OPAL_PROGRESS_TIMEOUT);
    hasty = mca.isOn(Parameter.PML_OB1_USE_HASTY_RENDEZVOUS);
    multiPath =
        mca.isOn(Parameter.COMMON_TOFU_USE_MULTI_PATH)
            || (costs.splitsOverTnis() && mca.isGiven(Parameter.COMMON_TOFU_MAX_TNIS));
  }

  public static Tuning of(Machine machine, Mca mca, Placement placement) {
    return new Tuning(machine, mca, MemoryPlan.of(machine, mca, placement));
  }

  /** What a process of a world holds with so many peers, as many of them fast as may be. */
  public long memoryBytes(int peers, int ranks) {
    return memory.bytes(peers, Math.min(peers, memory.maxFastPeers()), ranks + 1L);
  }

  /** The longest that a rank may wait in a call, or 0 for no limit. */
  public int timeoutSeconds() {
    return timeoutSeconds;
  }

  /** The TNIs that a process may use. */
  public int tnis() {
    return tnis;
  }
}
