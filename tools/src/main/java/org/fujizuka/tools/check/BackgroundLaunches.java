package org.fujizuka.tools.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.jobs.placement.SlotAllocator;
import org.fujizuka.jobs.script.ShellText;

/**
 * Follows which of a script's {@code mpiexec}s run side by side. PLE allows that only if each has a
 * VCOORD file.
 */
final class BackgroundLaunches {
  private static final String SEQUENTIALLY = "[ERR.] PLE 0008 plexec must be started sequentially.";

  private final SlotAllocator allocator;
  private final int mostSideBySide;
  private final List<ProcessSlots> held = new ArrayList<>();

  // The launches that certainly run in the background: those with a VCOORD file, and any without.
  private int withFile;
  private boolean withoutFile;

  /** Whether a launch with a VCOORD file may be running, such as one that a loop started. */
  private boolean perhapsRunning;

  BackgroundLaunches(SlotAllocator allocator, int mostSideBySide) {
    this.allocator = allocator;
    this.mostSideBySide = mostSideBySide;
  }

  /** Judges the start of a launch. Returns false if PLE would refuse it. */
  boolean start(
      ShellText.Command call, boolean hasFile, Consumer<String> fail, Consumer<String> warn) {
    if (withoutFile || (withFile > 0 && !hasFile)) {
      fail.accept(SEQUENTIALLY + " Put 'wait' before it, or give each mpiexec a VCOORD file.");
      return false;
    } else if (withFile >= mostSideBySide) {
      fail.accept(
          SEQUENTIALLY + " At most " + mostSideBySide + " run side by side: put 'wait' before it.");
      return false;
    } else if (!hasFile && (perhapsRunning || (call.background() && !call.certain()))) {
      warn.accept(
          (perhapsRunning
                  ? "if an earlier mpiexec still runs in the background, this one"
                  : "if another mpiexec starts while this one runs in the background, it")
              + " fails with PLE 0008. Wait for each, or give each a VCOORD file.");
    }
    if (call.background() && call.certain()) {
      withFile += hasFile ? 1 : 0;
      withoutFile = !hasFile;
    } else {
      perhapsRunning |= call.background() && hasFile;
    }
    return true;
  }

  /** Keeps the cores of a launch in the background taken, and frees those of any other. */
  void holdOrRelease(ShellText.Command call, ProcessSlots slots) {
    if (call.background() && call.certain() && withFile > 0) {
      held.add(slots);
    } else {
      allocator.release(slots);
    }
  }

  boolean holdsCores() {
    return !held.isEmpty();
  }

  /** Called after a command that takes time, during which the launches may have ended. */
  void mayHaveEnded() {
    boolean any = perhapsRunning || withFile > 0;
    allEnded();
    perhapsRunning = any;
  }

  /** Called after {@code wait} or {@code kill}. */
  void allEnded() {
    held.forEach(allocator::release);
    held.clear();
    withFile = 0;
    withoutFile = false;
    perhapsRunning = false;
  }
}
