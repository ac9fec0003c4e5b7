package org.fujizuka.runtime.result;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.config.accuracy.Accuracy;
import org.fujizuka.config.accuracy.ErrorFactors;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.protocol.profile.AlgorithmTime;

/** The seconds of all a job's ranks in the operations whose errors differ. */
final class OperationTimes {
  private final Map<Collective, Map<Integer, Double>> algorithms = new TreeMap<>();
  private double mpi;
  private double compute;
  private double modelledCompute;
  private double computeImbalance;
  private double ioImbalance;
  private double idleImbalance;

  void addMpi(double seconds, Iterable<AlgorithmTime> collectives) {
    mpi += seconds;
    for (AlgorithmTime each : collectives) {
      algorithms
          .computeIfAbsent(
              Collective.valueOf(each.collective().toUpperCase(Locale.ROOT)), _ -> new TreeMap<>())
          .merge(each.number(), each.picos().doubleValue() / Picos.PER_SECOND, Double::sum);
    }
  }

  Map<Collective, Double> collectives(boolean onGates) {
    Map<Collective, Double> sums = new TreeMap<>();
    algorithms.forEach(
        (collective, byNumber) ->
            byNumber.forEach(
                (number, seconds) -> {
                  if ((number == Counters.GATES) == onGates) {
                    sums.merge(collective, seconds, Double::sum);
                  }
                }));
    return sums;
  }

  /** The computation that the model has not timed is as the program has declared it. */
  void addCompute(double seconds, double modelledSeconds) {
    compute += seconds;
    modelledCompute += modelledSeconds;
  }

  /** Adds by how much the ranks have had less of each than the rank with the most. */
  void addImbalance(double inCompute, double inIo, double inIdle) {
    computeImbalance += inCompute;
    ioImbalance += inIo;
    idleImbalance += inIdle;
  }

  /**
   * Splits the shares of a job's time by operation. If {@code measured}, its computation was timed
   * on this host, which says little of Fugaku. Each part's name starts with {@code machine}.
   */
  Uncertainty split(TimeShares time, String machine, Accuracy accuracy, boolean measured) {
    // Ranks wait in MPI for the busiest one, and that time is as sure as what they wait for.
    double imbalance = computeImbalance + ioImbalance + idleImbalance;
    double waited = mpi > 0 ? time.mpi() / Math.max(mpi, imbalance) : 0;
    double computed = time.compute() + waited * computeImbalance;
    double modelled = compute > 0 ? computed * Math.min(1, modelledCompute / compute) : 0;
    double inMpi = Math.max(0, time.mpi() - waited * imbalance);
    Uncertainty all =
        Uncertainty.ZERO
            .plus(machine + " start-up", accuracy.startUp(), time.startUp())
            .plus(machine + " modelled", accuracy.compute(), modelled)
            .plus(
                "declared",
                measured ? accuracy.unchecked() : ErrorFactors.EXACT,
                computed - modelled)
            .plus(machine + " io", accuracy.io(), time.io() + waited * ioImbalance)
            .plus("idle", ErrorFactors.EXACT, time.idle() + waited * idleImbalance);
    double rest = inMpi;
    for (Map.Entry<Collective, Map<Integer, Double>> collective : algorithms.entrySet()) {
      for (Map.Entry<Integer, Double> algorithm : collective.getValue().entrySet()) {
        double share = mpi > 0 ? Math.min(rest, inMpi * algorithm.getValue() / mpi) : 0;
        String name = machine + " " + collective.getKey().key() + " " + algorithm.getKey();
        all = all.plus(name, accuracy.of(collective.getKey()), share);
        rest -= share;
      }
    }
    return all.plus(machine + " mpi", accuracy.otherMpi(), rest);
  }
}
