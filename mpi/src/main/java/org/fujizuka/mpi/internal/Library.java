package org.fujizuka.mpi.internal;

import java.util.Map;
import org.fujizuka.actors.RankContext;
import org.fujizuka.actors.RankProcess;
import org.fujizuka.config.Machine;
import org.fujizuka.config.Mca;
import org.fujizuka.config.MpiCosts;
import org.fujizuka.config.Network;
import org.fujizuka.config.Routes;
import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;

/** What all ranks of one launch share: the program, the machine and the library's settings. */
public record Library(
    Booking booking,
    Placement placement,
    Routes routes,
    MpiCosts costs,
    Tuning tuning,
    RankProgram program,
    Map<String, String> environment,
    RankOutput output) {

  /**
   * The MCA parameters in the form that a send needs.
   *
   * @param fastAfterSends the sends to a peer after which it may turn fast
   * @param fixedEagerLimit replaces the limit that depends on distance, unless it is negative
   */
  public record Tuning(
      int fastAfterSends,
      int maxFastPeers,
      int memorySavingEagerLimit,
      long fixedEagerLimit,
      int tnis) {
    public static Tuning of(Machine machine, Mca mca) {
      int header = machine.mpi().headerBytes();
      int maxFast = mca.get(Mca.Parameter.COMMON_TOFU_MAX_FASTMODE_PROCS);
      int given = mca.getOrElse(Mca.Parameter.BTL_TOFU_EAGER_LIMIT, -1);
      int tnis = machine.network().tnis();
      return new Tuning(
          mca.get(Mca.Parameter.COMMON_TOFU_FASTMODE_THRESHOLD)
              - machine.mpi().setupCountsAsMessages(),
          maxFast < 0 ? Integer.MAX_VALUE : maxFast,
          mca.get(Mca.Parameter.COMMON_TOFU_MEDIUM_RECV_BUF_SIZE) - header + 1,
          given < 0 ? -1 : Math.max(0, given - header),
          Math.min(tnis, mca.getOrElse(Mca.Parameter.COMMON_TOFU_MAX_TNIS, tnis)));
    }
  }

  /** Fails with the remedy unless this JVM can run ranks, and gives them their own output. */
  public static void prepareJvm() {
    if (!Object.class.getModule().isExported("jdk.internal.vm", Library.class.getModule())) {
      throw new IllegalStateException(
          "Fujizuka needs the JVM option --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED."
              + " './fujizuka java' sets it.");
    }
    RankStream.install();
  }

  public RankProcess process(RankContext context) {
    return new MpiProcess(this, context);
  }

  Network network() {
    return booking.machine().network();
  }
}
