package org.fujizuka.runtime.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.protocol.run.Halt;

/**
 * Steps the hosts through one busy period. If a worker is lost before any launch has left, it all
 * starts again.
 */
public final class RetryLoop {
  private record Made(long atPs, SimulationStep change) {}

  private final Hosts hosts;
  private final Runnable open;
  private final Runnable requireRoom;
  private final List<Made> made = new ArrayList<>();
  private boolean opened;
  private boolean someLeft;

  public RetryLoop(Hosts hosts, Runnable open, Runnable requireRoom) {
    this.hosts = hosts;
    this.open = open;
    this.requireRoom = requireRoom;
  }

  public Halt step(long nowPs, SimulationStep change, ProgressListener progress) {
    while (true) {
      try {
        if (!opened) {
          open.run();
          replay(nowPs, progress);
          opened = true;
        }
        Halt halt = hosts.step(change, progress);
        someLeft |= !change.leaving().isEmpty();
        if (someLeft) {
          made.clear();
        } else if (!change.launches().isEmpty()
            || !change.spawns().isEmpty()
            || !change.signals().isEmpty()) {
          made.add(new Made(nowPs, change));
        }
        return halt;
      } catch (WorkerLost lost) {
        recover(lost, change);
      }
    }
  }

  /**
   * A script cannot be wound back, so the machine gets the changes that it got, at the same times.
   */
  private void replay(long nowPs, ProgressListener progress) {
    for (int i = 0; i < made.size(); i++) {
      long untilPs = i + 1 < made.size() ? made.get(i + 1).atPs() : nowPs;
      Halt halt =
          hosts.step(
              new SimulationStep(
                  made.get(i).change().launches(),
                  made.get(i).change().spawns(),
                  made.get(i).change().signals(),
                  List.of(),
                  untilPs),
              progress);
      while (halt.nowPs() < untilPs && !halt.quiet()) {
        halt = hosts.step(SimulationStep.until(untilPs), progress);
      }
    }
  }

  private void recover(WorkerLost lost, SimulationStep current) {
    if (someLeft) {
      throw new HostFailure(
          "the run was broken off: "
              + lost.getMessage()
              + ". It cannot start again, since one of the launches that ran side by side has"
              + " ended.");
    }
    hosts.recover(lost);
    try {
      requireRoom.run();
    } catch (BadInput tooFew) {
      throw new HostFailure("too few workers remain: " + tooFew.getMessage());
    }
    Stream.concat(made.stream().map(Made::change), Stream.of(current))
        .flatMap(change -> change.launches().values().stream())
        .forEach(stage -> stage.output().discard());
    opened = false;
  }
}
