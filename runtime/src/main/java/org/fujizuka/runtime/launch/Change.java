package org.fujizuka.runtime.launch;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.protocol.run.Step;

/** A {@link Step} with its programs ready to run. */
public record Change(
    SortedMap<Integer, Stage> arrivals,
    List<Offspring> offspring,
    List<Step.Signal> signals,
    List<Integer> leaving,
    long untilPs) {
  /** Spawned processes, which join a launch. */
  public record Offspring(int launch, long startPs, Company company) {}

  static Change until(long picos) {
    return new Change(new TreeMap<>(), List.of(), List.of(), List.of(), picos);
  }
}
