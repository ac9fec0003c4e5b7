package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/**
 * Holds the time and the digest of small jobs that reach every part of the model. After a change to
 * the model that is meant, copy the file that the failure names.
 */
class PinnedDigestsTest {
  private static final Path MODULE = Path.of(System.getProperty("fujizuka.root"), "cluster");
  private static final String LLIO = "localtmp-size=1Gi,sharedtmp-size=1Gi";
  private static final List<String> BENCHMARKS =
      List.of(
          "PingPong",
          "Sendrecv",
          "Exchange",
          "Bcast",
          "Reduce",
          "Allreduce",
          "Reduce_scatter",
          "Gather",
          "Gatherv",
          "Scatter",
          "Scatterv",
          "Allgather",
          "Allgatherv",
          "Alltoall",
          "Alltoallv",
          "Barrier");

  private final StringBuilder lines = new StringBuilder();

  @Test
  void smallJobsKeepTheirTimesAndDigests() throws IOException {
    for (String machine : List.of("fugaku", "k", "angara")) {
      for (String nodes : machine.equals("angara") ? List.of("7") : List.of("2x3x2", "7")) {
        Scenario job = Scenario.onNodes(nodes).machine(machine).ranksPerNode(2);
        for (String benchmark : BENCHMARKS) {
          add(
              machine + " " + nodes,
              job,
              "imb " + benchmark + " 8 4096 65536 2097152 --iterations 2");
        }
        add(machine + " " + nodes, job, "acp broadcast 1024");
      }
    }
    Scenario shelf = Scenario.onNodes("2x3x8:torus").pjsub("--llio", LLIO).withStartUp();
    for (String file : List.of("data", "/local/data", "/share/data")) {
      add("shelf", shelf, "ior -a POSIX -b 64m -t 4m -F -w -r -o " + file);
    }
    add("shelf", shelf, "ior -a MPIIO -c -b 4m -t 1m -w -r -o data");
    add("shelf", shelf, "mdtest -n 10 -d /share/many");
    add("shelf", shelf.failNode(3, 4.0), "ior -a POSIX -b 1g -t 16m -F -w -o data");
    Scenario scattered = Scenario.onNodes("96:noncont").scatter(7).threads(2).partitions(4);
    for (String pattern : List.of("allreduce 3 8", "halo 3 100000", "alltoall 1 1024")) {
      add("scattered", scattered, "patterns " + pattern);
    }
    Path made = Files.createDirectories(MODULE.resolve("target")).resolve("digests.txt");
    Path pinned = MODULE.resolve("src/test/resources/digests.txt");
    assertThat(Files.writeString(made, lines))
        .as("if the change is meant, copy %s to %s", made, pinned)
        .hasSameTextualContentAs(pinned);
  }

  private void add(String where, Scenario job, String command) {
    List<String> words = List.of(command.split(" ", -1));
    Result result = job.runBuiltin(words.getFirst(), words.stream().skip(1).toArray(String[]::new));
    lines.append(
        String.format(
            Locale.ROOT,
            "%s, %s: %s %.12f s %s\n",
            where,
            command,
            result.outcome(),
            result.seconds(),
            result.digest()));
  }
}
