package org.fujizuka.runtime.submission;

import java.util.Optional;
import org.fujizuka.config.Machine;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;

/** A preset or a machine file, and a site file. Without either it is Fugaku. */
public record MachineChoice(Optional<String> machine, Optional<String> site) {
  /** Throws {@link BadInput} if a file is wrong. */
  public Machine load() {
    return load(Optional.empty());
  }

  /** Loads another machine, if one is given, at the same site. */
  public Machine load(Optional<String> other) {
    Machine chosen =
        other
            .or(this::machine)
            .map(each -> Machine.load(each, Algorithms.ALL))
            .orElseGet(Machine::standard);
    return site.map(file -> chosen.atSite(file, Algorithms.ALL)).orElse(chosen);
  }
}
