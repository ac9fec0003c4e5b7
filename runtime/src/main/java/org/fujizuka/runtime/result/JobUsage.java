package org.fujizuka.runtime.result;

import java.util.Map;
import org.fujizuka.config.hardware.Power;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.profile.RankSums;
import org.fujizuka.protocol.profile.WorkDone;

/**
 * What a job's ranks and programs have done with their nodes: its times, its work and its energy.
 */
public final class JobUsage {
  private final Phases phases = new Phases();
  private final CodeProfile code = new CodeProfile();
  private final OperationTimes operations = new OperationTimes();
  private WorkDone work = WorkDone.NONE;
  private double busyCoreSeconds;
  private double ownFlops;
  private double ownInstructions;

  /** Adds a launch whose ranks have run between these times. */
  public void addLaunch(
      RankSums sums, Placement placement, Processor processor, long fromPs, long toPs) {
    double compute = sums.compute().secondsUntil(toPs);
    double mpi = sums.mpi().secondsUntil(toPs);
    phases.add(
        fromPs,
        toPs,
        placement.ranks(),
        new TimeShares(0, compute, mpi, sums.io().secondsUntil(toPs), 0));
    // Declared computation is taken to keep all of a rank's cores busy.
    double coresOfRank =
        processor.cores() * (double) placement.usedNodes().count() / placement.ranks();
    double declared = Math.max(0, compute - sums.profile().clock().sumSeconds());
    // A rank polls while it waits in MPI, which keeps one core busy.
    busyCoreSeconds += mpi + declared * coresOfRank;
    operations.addMpi(mpi, sums.algorithms());
    operations.addImbalance(
        sums.compute().shortfallSeconds(placement.ranks(), toPs),
        sums.io().shortfallSeconds(placement.ranks(), toPs),
        sums.idle().shortfallSeconds(placement.ranks(), toPs));
    if (sums.declared().flops().signum() > 0 || sums.declared().memoryBytes().signum() > 0) {
      operations.addCompute(0, declared);
    }
    work = work.and(sums.declared());
    add(sums.profile(), placement.ranks(), compute);
    code.addUncounted(sums.profile(), placement.ranks());
  }

  /** Adds a program with no MPI, or several that are the ranks of one {@code mpiexec}. */
  public void addPrograms(Profile profile, int ranks, long fromPs, long toPs) {
    double compute = Math.min(profile.clock().sumSeconds(), ranks * Picos.toSeconds(toPs - fromPs));
    phases.add(fromPs, toPs, ranks, new TimeShares(0, compute, 0, 0, 0));
    add(profile, ranks, compute);
  }

  private void add(Profile profile, int ranks, double computeSeconds) {
    // A process that is killed has counted work whose time has not yet passed.
    double counted = profile.clock().sumSeconds();
    busyCoreSeconds +=
        profile.work().coreSeconds() * (counted > computeSeconds ? computeSeconds / counted : 1);
    operations.addCompute(computeSeconds, Math.min(computeSeconds, counted));
    work = work.and(profile.work());
    ownFlops += profile.ownFlops().doubleValue();
    ownInstructions += profile.ownInstructions().doubleValue();
    code.add(profile, ranks);
  }

  public Phases phases() {
    return phases;
  }

  OperationTimes operations() {
    return operations;
  }

  /**
   * The seconds of all ranks in the blocking calls of each collective, on the gates or off them.
   */
  public Map<Collective, Double> collectiveSeconds(boolean onGates) {
    return operations.collectives(onGates);
  }

  public CodeProfile code() {
    return code;
  }

  /** The energy of all the job's nodes, idle ones included, if it has lasted so long. */
  public double joules(Job job, long elapsedPs) {
    Processor processor = job.machine().processor();
    Power power = processor.power();
    double nodeSeconds = job.allocation().allocated() * Picos.toSeconds(elapsedPs);
    double flops = work.flops().doubleValue();
    return job.joules(
        new Power.Load(
            nodeSeconds,
            Math.min(busyCoreSeconds, nodeSeconds * processor.cores()),
            ownInstructions + (flops - ownFlops) / power.libraryLanes(),
            flops,
            work.memoryBytes().doubleValue()));
  }
}
