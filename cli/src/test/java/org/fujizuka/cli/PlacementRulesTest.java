package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Where PJM and {@code mpiexec} put ranks, as the statistics file shows it. */
class PlacementRulesTest extends InWorkspace {
  /**
   * Each row is the options of {@code --mpi}, those of {@code mpiexec}, and each node's ranks or a
   * message.
   */
  private static final String RULES =
      """
      proc=4 | | 0,1,2,3
      proc=6 | | 0 1,2 3,4 5,-
      max-proc-per-node=2 | | 0 1,2 3,4 5,6 7
      proc=5,max-proc-per-node=3 | | 0 1 2,3 4,-,-
      proc=6,rank-map-bynode | | 0 4,1 5,2,3
      rank-map-bychip:YX | | 0,2,1,3
      proc=5,rank-map-bynode=YX | | 0 4,2,1,3
      shape=1x2 | | 0,-,1,-
      rank-map-bychip:YX,rank-map-hostfile=surplus | | 3,2,1,0
      proc=3,rank-map-bynode,rank-map-hostfile=short | | -,1,-,0 2
      proc=2,rank-map-bynode,rank-map-hostfile=surplus | | -,-,1,0
      rank-map-hostfile=short | | It lists 2 of the 4 nodes
      rank-map-hostfile=twice | | twice:2: (0,0) is repeated
      shape=1x1,rank-map-hostfile=short | | (1,1) is outside the shape
      proc=4 | -n 1 -c 4 --np 2 -debuglib | 0,1,-,-
      max-proc-per-node=2,rank-map-hostfile=surplus | -vcoordfile short -vcoordfile twice | 0 1,-,-,-
      max-proc-per-node=1 | -vcoordfile twice | PLE 0054 plexec The number of processes exceed the limit on virtual coordinate (0,0).
      proc=4 | -vcoordfile twice | PLE 0054
      proc=4 | -vcoordfile cores | 0,1,2,-
      proc=12 | -vcoordfile cores | 0 1,2,-,-
      proc=4 | -vcoordfile short -n 1 builtin:patterns allreduce 1 8 : -n 1 | -,1,-,0
      proc=4 | -vcoordfile mixed | mixed:2: its form differs
      proc=4 | -vcoordfile short -n 3 | PLE 0005
      max-proc-per-node=5 | -mca plm_ple_numanode_assign_policy simplex | simplex gives each process whole NUMA nodes
      """;

  @Test
  void eachRulePutsRanksWhereItSays() throws Exception {
    here.write("surplus", "# 順序\n(1,1)\n\n(0, 1)\n(1,0)\n(0,0)\n(9,9)\n");
    here.write("short", "(1,1)\n(1,0)\n");
    here.write("twice", "(0,0)\n(0,0)\n");
    here.write("cores", "core=24\n".repeat(3));
    here.write("mixed", "(0,0)\ncore=2\n");
    List<String[]> rules = RULES.lines().map(line -> line.split(" *\\| *", -1)).toList();
    List<String> words =
        new ArrayList<>(List.of("run", "--json", "result.json", "-S", "--spath", "%n.stats"));
    for (String[] rule : rules) {
      words.add("job" + words.size());
      here.write(
          words.getLast(),
          "#PJM -L node=2x2:torus --mpi "
              + rule[0]
              + "\nmpiexec "
              + rule[1]
              + " builtin:patterns allreduce 1 8\n");
    }
    Workspace.Run run = here.fujizuka(words.toArray(String[]::new)).exits(2);
    for (int i = 0; i < rules.size(); i++) {
      JsonNode job = run.json().get("jobs").get(i);
      String seen = job.get("findings").toString();
      if (job.get("status").asText().equals("completed")) {
        seen =
            here.read(job.get("script").asText() + ".stats")
                .lines()
                .filter(line -> line.startsWith(" RANK NO"))
                .map(line -> line.split(" : ", 2)[1])
                .collect(Collectors.joining(",", "", "."));
      }
      assertThat(seen).as(String.join(" | ", rules.get(i))).contains(rules.get(i)[2]);
    }
  }

  @Test
  void theLastVariableAndTuneFileWinAndOnlySoManyLaunchesOverlap() throws Exception {
    here.write("site.conf", "site.running-mpiexecs = 2");
    here.write("bad", "no pair\n");
    here.write("good", "mpi_print_stats=0\n");
    here.write("place", "(0)\n");
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1 --mpi max-proc-per-node=3
                mpiexec -n 1 -tune bad -tune good -x A=1 -x A=2 -of-proc said printenv A
                for i in 1 2 3; do (mpiexec -vcoordfile place sleep $i; echo $?) & done; wait
                """,
                "--site",
                "site.conf")
            .exits(1);
    assertThat(here.read("said.1.0") + here.read("job.sh.1.out")).isEqualTo("2\n1\n0\n0\n");
    assertThat(run.text()).contains("PLE 0008");
  }
}
