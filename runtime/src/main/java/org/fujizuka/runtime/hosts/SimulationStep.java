package org.fujizuka.runtime.hosts;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.World;

/** A {@link Step} with its programs ready to run. */
public record SimulationStep(
    SortedMap<Integer, Launch> launches,
    List<Spawn> spawns,
    List<Step.Signal> signals,
    List<Integer> leaving,
    long untilPs) {
  /** Spawned processes, which join a launch. */
  public record Spawn(int launch, long startPs, World world) {}

  /** A step that takes one launch away, in which no time passes. */
  public static SimulationStep removing(int launch, long nowPs) {
    return new SimulationStep(new TreeMap<>(), List.of(), List.of(), List.of(launch), nowPs);
  }

  /** A step that changes nothing. */
  static SimulationStep until(long picos) {
    return new SimulationStep(new TreeMap<>(), List.of(), List.of(), List.of(), picos);
  }
}
