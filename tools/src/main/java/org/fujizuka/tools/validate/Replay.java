package org.fujizuka.tools.validate;

import java.util.List;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.input.BadInput;

/** Emulates the job of one {@link Series}, and reads the predicted values from its output. */
interface Replay {
  /** A rough count of the events that one point takes, from the job and the size alone. */
  double estimatedEvents(String point);

  String unit(String point);

  /** Runs one job, and returns a value for each point. */
  List<Double> predict(List<String> points, String machine);

  /** The series' job on one thread, since several series run side by side. */
  static Scenario scenario(Series series, String machine) {
    return Scenario.onNodes(series.request())
        .ranks(series.ranks())
        .ranksPerNode(series.ranks() / series.nodes())
        .threads(1)
        .machine(machine);
  }

  static Result requireCompleted(Series series, Result result) {
    if (result.outcome() != Outcome.COMPLETED) {
      throw new BadInput(
          series.title()
              + " on "
              + series.request()
              + " cannot be replayed: "
              + (result.findings().getLast().message() + "\n" + result.scriptErrorOutput())
                  .strip());
    }
    return result;
  }
}
