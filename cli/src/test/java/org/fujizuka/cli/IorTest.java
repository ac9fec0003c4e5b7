package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IorTest extends InWorkspace {
  /** No node has another's {@code /local}, so the name of the missing file shows whose it reads. */
  @Test
  void reorderedRanksReadTheNextNodesFilesHoweverRanksAreDealt() throws Exception {
    here.write(
        "job.sh",
        """
        #PJM -L node=2 --mpi max-proc-per-node=2 --llio localtmp-size=1Gi
        mpiexec -std-proc out builtin:ior -F -C -o kept
        mpiexec -std-proc out builtin:ior -F -C -o /local/f
        """);
    here.run("job.sh", "--mpi", "rank-map-bychip").exits(1);
    assertThat(here.read("out.2.0")).contains("f.00000002");
    here.run("job.sh", "--mpi", "rank-map-bynode").exits(1);
    assertThat(here.read("out.1.0")).contains("Max Write", "Max Read");
    assertThat(here.read("out.2.0")).contains("f.00000001");
    assertThat(here.directory.toFile().list()).noneMatch(name -> name.startsWith("kept"));
  }
}
