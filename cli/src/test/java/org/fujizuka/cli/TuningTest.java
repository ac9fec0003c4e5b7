package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TuningTest extends InWorkspace {
  private static final String HALO = Workspace.example("halo.sh");

  private double haloSeconds(int job) throws Exception {
    return Double.parseDouble(here.read("output." + job + "/0/1/stdout.1.0").split(" ", -1)[3]);
  }

  @Test
  void mapWinsBackWhatShufflingLostOn3072Nodes() throws Exception {
    here.compileFully();
    String[] size = {"-Lrscgrp=large,node=16x12x16:torus", "-xSTEPS=2,BYTES=30000"};
    assertThat(here.fujizuka("map", size[0], size[1], HALO).exits(0).text())
        .contains("rank-map-hostfile=halo.sh.hostfile");
    here.run(HALO, size[0], size[1], "-xORDERED=1").exits(0);
    double shuffled = haloSeconds(1);
    double ordered = haloSeconds(3);
    assertThat(shuffled).isGreaterThan(1.1 * ordered);
    assertThat((shuffled - haloSeconds(2)) / (shuffled - ordered)).isGreaterThan(0.8);
    assertThat(here.read("halo.sh.hostfile").lines())
        .hasSize(3072)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("\\(\\d+,\\d+,\\d+\\)"));
  }

  @Test
  void thePrintedDirectiveGivesTheTimeThatMapFoundAndNoGainWritesNothing() throws Exception {
    here.write(
        "job.sh",
        "#PJM -L node=4x3x4:torus\n#PJM --mpi max-proc-per-node=2\nmpiexec '"
            + Workspace.example("Halo.java")
            + "' 1 300000\n");
    String directive =
        here.fujizuka("map", "job.sh", "--output", "ranks")
            .exits(0)
            .text()
            .lines()
            .toList()
            .getLast();
    here.script(here.read("job.sh").replace("mpiexec", directive + "\nmpiexec")).exits(0);
    assertThat(haloSeconds(3)).isEqualTo(haloSeconds(2)).isLessThan(haloSeconds(1));

    here.write("job.sh", "#PJM -L node=2x3x2:torus\nmpiexec builtin:imb PingPong 8\n");
    assertThat(here.fujizuka("map", "job.sh").exits(0).text()).contains("Nothing is written");
    assertThat(here.directory.toFile().list()).noneMatch(name -> name.endsWith("hostfile"));
  }

  @Test
  void seedsGiveARangeAndAnMcaValueWinsOverTheScripts() throws Exception {
    here.write(
        "job.sh",
        "#PJM -L node=24:noncont\n"
            + "mpiexec -mca coll_select_allreduce_algorithm ring builtin:imb Allreduce 4096\n");
    here.fujizuka(
            "compare",
            "job.sh",
            "--vary",
            "mca.coll_select_allreduce_algorithm=-,recursive_doubling",
            "--seeds",
            "3",
            "--csv",
            "table.csv")
        .exits(0);
    List<String[]> rows =
        here.read("table.csv").lines().skip(1).map(line -> line.split(",", -1)).toList();
    assertThat(rows).extracting(row -> row[0]).containsExactlyInAnyOrder("recursive_doubling", "-");
    assertThat(Double.valueOf(rows.getFirst()[4]))
        .as("the best one's worst")
        .isLessThan(Double.valueOf(rows.getLast()[3]));
    assertThat(rows)
        .allSatisfy(row -> assertThat(Double.valueOf(row[3])).isLessThan(Double.valueOf(row[4])));
  }

  @Test
  void aMistakeIsRefusedBeforeAnythingRuns() throws Exception {
    here.write("job.sh", "#PJM -L node=12\ntouch ran\n");
    assertThat(here.refusal("compare job.sh --vary nodes=1,2")).contains("The nearest is node");
    assertThat(here.refusal("compare job.sh --vary mca.btl_tofu_eager_limit=1,big"))
        .contains("'big'");
    assertThat(here.refusal("compare job.sh --seeds 2 --cvs table.csv"))
        .contains("The nearest is --csv");
    here.write("other.sh", "echo kept\n");
    for (String words :
        List.of("map --output", "run --report", "run --trace", "compare --seeds 2 --csv")) {
      assertThat(here.refusal(words + " other.sh job.sh")).contains("other.sh", "would be lost");
    }
    assertThat(here.read("other.sh")).isEqualTo("echo kept\n");
    assertThat(here.directory.toFile().list())
        .containsExactlyInAnyOrder("job.sh", "other.sh", "terminal");
  }

  @Test
  void aScriptThatSkipsItsWorkTheSecondTimeGetsNoMap() throws Exception {
    here.write(
        "job.sh",
        "#PJM -L node=4x3x2:torus\n"
            + "[[ -e done ]] && exit\n"
            + "mpiexec builtin:imb Sendrecv 100000\n"
            + "touch done\n");
    assertThat(here.fujizuka("map", "job.sh").exits(2).text())
        .contains("start afresh")
        .doesNotContain("saves");
    assertThat(here.directory.resolve("job.sh.hostfile")).doesNotExist();
  }
}
