package org.fujizuka.cluster;

import java.util.function.Supplier;
import org.fujizuka.runtime.launch.Executable;

/** A {@link Scenario} with its program, to be run beside others by {@link Scenario#runTogether}. */
public final class Submission {
  final Scenario scenario;
  final Class<?> program;
  final Supplier<Executable> executable;

  Submission(Scenario scenario, Class<?> program, Supplier<Executable> executable) {
    this.program = program;
    this.scenario = scenario;
    this.executable = executable;
  }
}
