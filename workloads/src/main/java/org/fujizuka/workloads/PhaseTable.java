package org.fujizuka.workloads;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;

/** Times the phases of a program's steps, which come in the same order in each. */
final class PhaseTable {
  private static final double PROBE_FLOPS = 1e7;

  private static final class Phase {
    final String name;
    final String part;
    double seconds;
    double flops;

    Phase(String name, String part) {
      this.name = name;
      this.part = part;
    }
  }

  private final Mpi mpi;
  private final List<Phase> phases = new ArrayList<>();
  private final double peak;
  private final double start;
  private double last;
  private int next;
  private long steps;

  /** The times of the first step and of the last two. */
  private final double[] stepSeconds = new double[3];

  private double stepStart;

  PhaseTable(Mpi mpi) {
    this.mpi = mpi;
    double before = mpi.wtime();
    mpi.compute(PROBE_FLOPS, 0);
    start = mpi.wtime();
    peak = PROBE_FLOPS / (start - before);
    last = start;
    stepStart = start;
  }

  void endPhase(String name, String part, double flops) {
    if (next == phases.size()) {
      phases.add(new Phase(name, part));
    }
    Phase phase = phases.get(next++);
    double now = mpi.wtime();
    phase.seconds += now - last;
    phase.flops += flops;
    last = now;
  }

  void endStep() {
    stepSeconds[1] = stepSeconds[2];
    stepSeconds[2] = last - stepStart;
    stepSeconds[0] = steps++ == 0 ? stepSeconds[2] : stepSeconds[0];
    stepStart = last;
    next = 0;
  }

  /** Prints one rank's phases and the slowest rank's steps, on rank 0. It is collective. */
  void print(String title, int shown) {
    Comm world = mpi.world();
    double[] times =
        DoubleStream.concat(
                DoubleStream.concat(DoubleStream.of(last - start), Arrays.stream(stepSeconds)),
                phases.stream().mapToDouble(phase -> world.rank() == shown ? phase.seconds : 0))
            .toArray();
    double[] most = new double[times.length];
    world.reduce(Buffer.of(times), Buffer.of(most), Op.MAX, 0);
    if (world.rank() != 0) {
      return;
    }
    System.out.printf(
        Locale.ROOT,
        "%s, %d steps%n%-30s %10s %10s%n",
        title,
        steps,
        "phase, on rank " + shown,
        "seconds",
        "% of peak");
    for (int i = 0; i < phases.size(); i++) {
      Phase phase = phases.get(i);
      row(
          phase.name + (phase.part.isEmpty() ? "" : ": " + phase.part),
          most[1 + stepSeconds.length + i],
          phase.flops);
    }
    double flops = phases.stream().mapToDouble(phase -> phase.flops).sum();
    row("whole, on the slowest rank", most[0], flops);
    System.out.printf(
        Locale.ROOT,
        "first step %.6f s%s%n",
        most[1],
        steps < 3
            ? ""
            : String.format(Locale.ROOT, ", last two %.6f s and %.6f s", most[2], most[3]));
    System.out.printf(Locale.ROOT, "rate %.6f PFLOPS%n", flops * world.size() / most[0] / 1e15);
  }

  private void row(String name, double seconds, double flops) {
    System.out.printf(
        Locale.ROOT,
        "%-30s %10.6f%s%n",
        name,
        seconds,
        flops == 0 ? "" : String.format(Locale.ROOT, " %10.1f", 100 * flops / seconds / peak));
  }
}
