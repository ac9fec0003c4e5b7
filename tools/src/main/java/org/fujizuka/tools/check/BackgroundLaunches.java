package org.fujizuka.tools.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.jobs.Seating;
import org.fujizuka.jobs.Seats;
import org.fujizuka.jobs.ShellText;

/** Follows which of a script's {@code mpiexec}s run side by side. All must have a VCOORD file. */
final class BackgroundLaunches {
  private static final String SEQUENTIALLY = "[ERR.] PLE 0008 plexec must be started sequentially.";

  private final Seating seating;
  private final int most;
  private final List<Seats> held = new ArrayList<>();

  // Those that are sure to be running in the background.
  private int withFile;
  private boolean withoutFile;

  /** Whether one with a file may be, as from a loop. */
  private boolean perhaps;

  BackgroundLaunches(Seating seating, int most) {
    this.seating = seating;
    this.most = most;
  }

  /** Returns whether the call gets as far as its seats. */
  boolean start(
      ShellText.Command call, boolean hasFile, Consumer<String> fail, Consumer<String> warn) {
    if (withoutFile || (withFile > 0 && !hasFile)) {
      fail.accept(SEQUENTIALLY + " Put 'wait' before it, or give each mpiexec a VCOORD file.");
      return false;
    } else if (withFile >= most) {
      fail.accept(SEQUENTIALLY + " At most " + most + " run side by side: put 'wait' before it.");
      return false;
    } else if (!hasFile && (perhaps || (call.background() && !call.certain()))) {
      warn.accept(
          (perhaps
                  ? "if an earlier mpiexec still runs in the background, this one"
                  : "if another mpiexec starts while this one runs in the background, it")
              + " fails with PLE 0008. Wait for each, or give each a VCOORD file.");
    }
    if (call.background() && call.certain()) {
      withFile += hasFile ? 1 : 0;
      withoutFile = !hasFile;
    } else {
      perhaps |= call.background() && hasFile;
    }
    return true;
  }

  /** One in the background keeps its cores from those that follow. */
  void seat(ShellText.Command call, Seats seats) {
    if (call.background() && call.certain() && withFile > 0) {
      held.add(seats);
    } else {
      seating.release(seats);
    }
  }

  boolean holdsSeats() {
    return !held.isEmpty();
  }

  /** After a command that takes time, in which they may have ended. */
  void doubt() {
    boolean any = perhaps || withFile > 0;
    end();
    perhaps = any;
  }

  void end() {
    held.forEach(seating::release);
    held.clear();
    withFile = 0;
    withoutFile = false;
    perhaps = false;
  }
}
