package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The files for other tools: OTF2, read by OTF2's own tool, and Markdown. */
class ExportTest extends InWorkspace {
  private List<String> printed(String... words) throws Exception {
    return here.finish(
            here.start(
                Stream.concat(Stream.of("otf2-print", "-Werror"), Stream.of(words))
                    .toArray(String[]::new)))
        .exits(0)
        .text()
        .lines()
        .toList();
  }

  @Test
  void everySendInTheArchiveHasItsReceiveAndEveryCallItsEnd() throws Exception {
    here.program(
        "Work",
        "",
        """
        Comm half = world.split(world.rank() % 2, -world.rank());
        for (int step = 0; step < 3000; step++) {
          mpi.compute(1e-6);
          Buffer data = Buffer.ofSize(step == 0 ? 100_000 : 8);
          mpi.awaitAll(world.irecv(data, (world.rank() + 3) % 4, 7), world.isend(data, (world.rank() + 1) % 4, 7));
        }
        half.bcast(Buffer.ofSize(16), 1);
        world.barrier();
        """);
    assertThat(here.script("#PJM -L node=4\nmpiexec Work.java\n", "--otf2", "out").exits(0).text())
        .doesNotContain("the archive");
    List<String> events = printed("out/traces.otf2");
    Map<String, Long> counts =
        events.stream()
            .collect(Collectors.groupingBy(line -> line.split(" ", 2)[0], Collectors.counting()));
    assertThat(counts)
        .containsEntry("MPI_SEND", 4 * 3000L)
        .containsEntry("MPI_RECV", 4 * 3000L)
        .containsEntry("LEAVE", counts.get("ENTER"));
    assertThat(events)
        .anyMatch(line -> line.matches("MPI_SEND +3 .*Receiver: 0 .*Tag: 7, Length: 100000"))
        .anyMatch(line -> line.matches("MPI_RECV +0 .*Sender: 3 .*Tag: 7, Length: 100000"))
        .filteredOn(line -> line.matches("MPI_COLLECTIVE_END .*(BCAST|BARRIER).*"))
        .hasSize(2 * 4);
    assertThat(printed("-G", "out/traces.otf2"))
        .anyMatch(
            line ->
                line.matches(
                    "REGION .*\"MPI_Barrier\".*Role: BARRIER, Paradigm: MPI.*\"Work.java\".*"))
        .anyMatch(line -> line.matches("REGION .*\"MPI_Bcast\".*Role: COLL_ONE2ALL.*"));

    here.script(
            "#PJM -L node=4\nmpiexec builtin:imb Allreduce 8\nmpiexec builtin:imb Sendrecv 8\n",
            "--otf2",
            "out",
            "--trace-ranks",
            "1-2")
        .exits(0);
    assertThat(here.directory.resolve("out/traces.otf2"))
        .as("the earlier archive is replaced")
        .doesNotExist();
    assertThat(printed("out/traces-2.otf2")).anyMatch(line -> line.startsWith("MPI_SEND"));
    here.run("job.sh", "--otf2", "out/.").exits(0);
    assertThat(here.directory.resolve("out/traces-2.otf2")).exists();
    here.write("out/notes", "mine");
    assertThat(here.refusal("run --otf2 out job.sh")).contains("out");
    assertThat(here.read("out/notes")).isEqualTo("mine");
  }

  @Test
  void anArchiveThatLacksRanksOrEventsSaysSoAndIsStillValid() throws Exception {
    assertThat(
            here.script(
                    "#PJM -L node=72\n"
                        + "#PJM --mpi max-proc-per-node=4\n"
                        + "mpiexec builtin:patterns halo 200 8\n",
                    "--otf2",
                    "out")
                .exits(0)
                .text())
        .contains("256 of 288 ranks", "ends early");
    printed("--silent", "out/traces.otf2");
  }

  @Test
  void theSummaryHasTheCausesAndKeepsAUsersTextAsText() throws Exception {
    here.program("Work", "", "mpi.compute(world.rank() == 1 ? 5 : 1);\nworld.barrier();");
    here.script(
            "#PJM -L node=2\nmpiexec Work.java\n", "--summary", "job.md", "-N", "a<b>|[c](d)*@e")
        .exits(0);
    assertThat(here.read("job.md"))
        .contains(
            "(a\\<b\\>\\|\\[c\\](d)\\*\\@e): completed",
            "- **Load imbalance",
            "Rank 1, on node",
            "the better script: `fujizuka tune ")
        .containsPattern("\\| perfect balance \\| .* \\| 3.00 s \\| 40 % \\|");
  }
}
