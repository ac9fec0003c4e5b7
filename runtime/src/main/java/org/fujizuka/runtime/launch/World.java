package org.fujizuka.runtime.launch;

import java.util.List;
import java.util.Map;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.fujizuka.protocol.run.ProgramForm;
import org.fujizuka.protocol.run.WorldForm;
import org.jspecify.annotations.Nullable;

/** A {@link WorldForm} with its programs ready to run. */
public record World(
    ProcessSlots seats, List<Application> applications, @Nullable SpawnRequest origin) {

  /** Consecutive ranks that run one program, and what each reads as standard input. */
  public record Application(
      int ranks, Executable executable, Map<String, String> environment, byte[] input) {}

  public int ranks() {
    return seats.nodes().length;
  }

  /** Only one that {@code travels} needs its programs' forms. */
  public WorldForm form(boolean travels) {
    return new WorldForm(
        seats.nodes(),
        seats.shares(),
        seats.bindings(),
        List.copyOf(
            applications.stream()
                .map(
                    part ->
                        new WorldForm.Application(
                            part.ranks(),
                            travels ? part.executable().form().get() : new ProgramForm.None(),
                            Map.copyOf(part.environment()),
                            part.input()))
                .toList()),
        origin);
  }
}
