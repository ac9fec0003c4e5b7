package org.fujizuka.workloads;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Op;
import org.jspecify.annotations.Nullable;

/** {@code builtin:imb}: times one of the Intel MPI Benchmarks' loops, with sizes for payloads. */
final class Imb {
  private static final int POINT_TO_POINT_ITERATIONS = 20;
  private static final int MOST_LOOPS = 32;

  /**
   * About the most that a cold send can cost. A loop is warm once its cold sends can account for at
   * most a hundredth of its time.
   */
  private static final double COLD_SEND_SECONDS = 10e-6;

  private static final double TOLERANCE = 0.01;

  private final Mpi mpi;
  private final ImbBenchmark benchmark;
  private final int iterations;
  private final Datatype type;

  private Imb(Mpi mpi, ImbBenchmark benchmark, int iterations, Datatype type) {
    this.mpi = mpi;
    this.benchmark = benchmark;
    this.iterations = iterations;
    this.type = type;
  }

  static void main(List<String> arguments) {
    Benchmarks.run(
        "imb NAME BYTES... [--iterations N] [--type float|int]\nNAME: "
            + Arrays.stream(ImbBenchmark.values())
                .map(ImbBenchmark::title)
                .collect(Collectors.joining(" ")),
        mpi -> {
          List<Long> sizes = new ArrayList<>();
          Imb imb = parse(mpi, arguments, sizes);
          return () -> sizes.forEach(imb::measure);
        });
  }

  private static Imb parse(Mpi mpi, List<String> arguments, List<Long> sizes) {
    Deque<String> words =
        arguments.stream()
            .flatMap(word -> Arrays.stream(word.split("=", 2)))
            .collect(Collectors.toCollection(ArrayDeque::new));
    ImbBenchmark benchmark = null;
    int iterations = 0;
    Datatype type = Datatype.FLOAT;
    while (!words.isEmpty()) {
      String word = words.remove();
      switch (word) {
        case "--iterations" ->
            iterations = (int) number(words.poll(), 1, Integer.MAX_VALUE, "--iterations");
        case "--type" ->
            type =
                switch (String.valueOf(words.poll()).toLowerCase(Locale.ROOT)) {
                  case "float" -> Datatype.FLOAT;
                  case "int" -> Datatype.INT;
                  default -> throw new IllegalArgumentException("--type is float or int");
                };
        default -> {
          if (benchmark == null) {
            benchmark = ImbBenchmark.named(word);
          } else {
            sizes.add(
                number(
                    word,
                    0,
                    benchmark == ImbBenchmark.REDUCE_SCATTER
                        ? 1L << 32
                        : (1L << 46) / mpi.world().size(),
                    "a size in bytes"));
          }
        }
      }
    }
    if (benchmark == ImbBenchmark.BARRIER && sizes.isEmpty()) {
      sizes.add(0L);
    }
    if (benchmark == null || sizes.isEmpty()) {
      throw new IllegalArgumentException("name a benchmark and at least one size");
    }
    if (benchmark.isPair() && mpi.world().size() < 2) {
      throw new IllegalArgumentException(benchmark.title() + " needs 2 ranks");
    }
    return new Imb(
        mpi,
        benchmark,
        iterations > 0 ? iterations : benchmark.isCollective() ? 1 : POINT_TO_POINT_ITERATIONS,
        type);
  }

  private static long number(@Nullable String word, long least, long most, String what) {
    if (word == null
        || !word.matches("\\d{1,18}")
        || Long.parseLong(word) < least
        || Long.parseLong(word) > most) {
      throw new IllegalArgumentException(
          what
              + " is a whole number from "
              + least
              + " to "
              + most
              + (word == null ? "" : ", not '" + word + "'"));
    }
    return Long.parseLong(word);
  }

  /**
   * Repeats the timed loop until its connections have settled, and prints the slowest rank's mean.
   */
  private void measure(long bytes) {
    Runnable step = benchmark.step(mpi, bytes, type);
    double[] worst = new double[2];
    for (int loop = 0; loop < MOST_LOOPS; loop++) {
      long cold = mpi.coldSends();
      mpi.world().barrier();
      worst[0] = time(step);
      worst[1] = (mpi.coldSends() - cold) * COLD_SEND_SECONDS;
      mpi.world().allreduce(Buffer.IN_PLACE, Buffer.of(worst), Op.MAX);
      if (worst[1] <= TOLERANCE * worst[0]) {
        break;
      }
    }
    if (mpi.world().rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "%s %d %.2f%n",
          benchmark.title(),
          bytes,
          1e6 * worst[0] / iterations / (benchmark == ImbBenchmark.PING_PONG ? 2 : 1));
    }
  }

  private double time(Runnable step) {
    double seconds = 0;
    for (int iteration = 0; iteration < iterations; iteration++) {
      double start = mpi.wtime();
      step.run();
      seconds += mpi.wtime() - start;
      if (benchmark.isCollective()) {
        mpi.world().barrier();
      }
    }
    return seconds;
  }
}
