package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.mpi.Mpi;

/** What the tests of scenarios share. */
final class Runs {
  private Runs() {}

  static Result completed(Scenario scenario, Program program) {
    Result result = scenario.run(program);
    assertThat(result.outcome()).as("%s", result).isEqualTo(Outcome.COMPLETED);
    return result;
  }

  /** The one finding of a job that must end in some other way. */
  static String ending(Outcome outcome, Scenario scenario, Program program) {
    Result result = scenario.run(program);
    assertThat(result.outcome()).as("%s", result).isEqualTo(outcome);
    assertThat(result.findings()).hasSize(1);
    return result.findings().getFirst().message();
  }

  /** Rank 0 runs one program, rank 1 another, and the rest nothing. */
  static Program pair(Program first, Program second) {
    return mpi -> {
      switch (mpi.world().rank()) {
        case 0 -> first.run(mpi);
        case 1 -> second.run(mpi);
        default -> {}
      }
    };
  }

  /** Computes until a time, so that ranks start something together. */
  static void waitUntil(Mpi mpi, double seconds) {
    mpi.compute(seconds - mpi.wtime());
  }

  /** The first number in a row of a rank's statistics. */
  static double statistic(Result result, int rank, String row) {
    return Double.parseDouble(
        result.errorOutput(rank).replaceAll("(?s).*\n" + row + " +(\\S+).*", "$1"));
  }
}
