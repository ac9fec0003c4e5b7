package org.fujizuka.runtime.launch;

import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.workloads.Builtins;

/** One of the {@link Builtins} with its arguments. {@code name} is in lower case. */
record BuiltinProgram(String name, Consumer<List<String>> main, List<String> arguments)
    implements RankProgram {
  @Override
  public boolean staysInModel() {
    return true;
  }

  @Override
  public void run() {
    main.accept(arguments);
  }

  @Override
  public Keeps keeps() {
    return Builtins.stepsOf(name, arguments)
        .map(steps -> steps.usesRequests() ? Keeps.REQUESTS : Keeps.ONE_CALL)
        .orElse(Keeps.STACK);
  }

  @Override
  public double plannedMessages(int ranks) {
    return Builtins.stepsOf(name, arguments).map(steps -> steps.plannedMessages(ranks)).orElse(0.0);
  }
}
