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
 * @param files present once the script has started
 * @param lastLaunch the output of the last {@code mpiexec} that started ranks
 */
record JobReport(
    Outcome outcome,
    long endPs,
    Optional<Allocation> allocation,
    Totals totals,
    Optional<JobFiles> files,
    Optional<RankFiles> lastLaunch) {

  static JobReport refused(Optional<Allocation> allocation) {
    return new JobReport(
        Outcome.REFUSED, 0, allocation, new Totals(0), Optional.empty(), Optional.empty());
  }

  /** The outcome as the result's {@code status} spells it. */
  String status() {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
