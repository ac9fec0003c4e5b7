package org.fujizuka.cluster;

import java.util.function.Supplier;
import org.fujizuka.cluster.internal.Executable;

/** A {@link Scenario} with its program, to be run beside others by {@link Scenario#runTogether}. */
public final class Submission {
  final Scenario scenario;
  final Supplier<Executable> executable;

  Submission(Scenario scenario, Supplier<Executable> executable) {
    this.scenario = scenario;
    this.executable = executable;
  }
}
