package org.fujizuka.cli;

import java.util.Locale;
import java.util.Optional;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.internal.Totals;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.JobFiles;

/**
 * What is reported of a job, apart from its findings.
 *
 * @param brokenOff whether the workers failed, so that the job has no true outcome
 * @param files present once the script has started
 * @param lastLaunch the output of the last {@code mpiexec}, if it started ranks
 */
record JobReport(
    Outcome outcome,
    boolean brokenOff,
    long endPs,
    Optional<Allocation> allocation,
    Totals totals,
    Optional<JobFiles> files,
    Optional<RankFiles> lastLaunch) {

  static JobReport refused(Optional<Allocation> allocation) {
    return new JobReport(
        Outcome.REFUSED, false, 0, allocation, new Totals(0), Optional.empty(), Optional.empty());
  }

  static JobReport brokenOff(Optional<Allocation> allocation) {
    return new JobReport(
        Outcome.FAILED, true, 0, allocation, new Totals(0), Optional.empty(), Optional.empty());
  }

  int exitStatus() {
    return switch (outcome) {
      case COMPLETED -> 0;
      case REFUSED -> Main.REFUSED;
      case FAILED, DEADLOCK, ELAPSE_LIMIT, OUT_OF_MEMORY, NODE_FAILURE ->
          brokenOff ? Main.EMULATOR_FAILED : 1;
    };
  }

  /** The outcome as the result's {@code status} spells it. */
  String status() {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
