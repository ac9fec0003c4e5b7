package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The Intel MPI Benchmarks' point-to-point loops, against RIKEN's measurements. All were fitted to.
 */
class AccuracyTest {
  private static final int WARM_UP = 20;
  private static final int TIMED = 20;

  private static void step(String benchmark, Mpi mpi, Buffer buffer) {
    Comm world = mpi.world();
    int right = (world.rank() + 1) % world.size();
    int left = (world.rank() + world.size() - 1) % world.size();
    switch (benchmark) {
      case "PingPong" -> {
        if (world.rank() == 0) {
          world.send(buffer, right, 0);
        }
        world.recv(buffer, right, 0);
        if (world.rank() == 1) {
          world.send(buffer, right, 0);
        }
      }
      case "PingPing" -> {
        Request send = world.isend(buffer, right, 0);
        world.recv(buffer, right, 0);
        send.await();
      }
      case "Sendrecv" -> world.sendrecv(buffer, right, 0, buffer, left, 0);
      default -> {
        Request[] sends = {world.isend(buffer, left, 0), world.isend(buffer, right, 0)};
        world.recv(buffer, left, 0);
        world.recv(buffer, right, 0);
        mpi.awaitAll(sends);
      }
    }
  }

  private static double microseconds(String benchmark, int ranks, long bytes) {
    double[] seconds = new double[ranks];
    Runs.completed(
        Scenario.onNodes("384:torus").ranks(ranks),
        mpi -> {
          IntStream.range(0, WARM_UP).forEach(_ -> step(benchmark, mpi, Buffer.ofSize(bytes)));
          double start = mpi.wtime();
          IntStream.range(0, TIMED).forEach(_ -> step(benchmark, mpi, Buffer.ofSize(bytes)));
          seconds[mpi.world().rank()] = mpi.wtime() - start;
        });
    return Arrays.stream(seconds).max().orElseThrow()
        * 1e6
        / TIMED
        / (benchmark.equals("PingPong") ? 2 : 1);
  }

  @ParameterizedTest
  @CsvSource({"PingPong, 5, 15", "PingPing, 20, 30", "Sendrecv, 15, 30", "Exchange, 15, 30"})
  void timesAreNearThoseMeasuredOnFugaku(
      String benchmark, double medianPercent, double worstPercent) throws IOException {
    List<Double> errors = new ArrayList<>();
    for (String line :
        Files.readAllLines(
            Path.of(System.getProperty("fujizuka.root"), "bench/imb-point-to-point.tsv"))) {
      String[] row = line.split("\t", -1);
      if (row[0].equals("IMB " + benchmark)) {
        double emulated = microseconds(benchmark, Integer.parseInt(row[1]), Long.parseLong(row[4]));
        errors.add(100 * Math.abs(emulated / Double.parseDouble(row[5]) - 1));
      }
    }
    Collections.sort(errors);
    assertThat(errors).hasSize(24);
    double median = (errors.get(11) + errors.get(12)) / 2;

    System.out.printf(
        "IMB %s: median error %.1f %%, worst %.1f %%%n", benchmark, median, errors.getLast());
    assertThat(median).isLessThan(medianPercent);
    assertThat(errors.getLast()).isLessThan(worstPercent);
  }
}
