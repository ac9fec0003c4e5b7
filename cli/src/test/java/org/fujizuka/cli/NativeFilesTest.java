package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NativeFilesTest extends WithNativePrograms {
  @Test
  void theCLibrarysCallsGiveWhatTheyDoOnTheHostInEveryArea() throws Exception {
    build("files.c", "-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", "-Wno-unused-result");
    String onHost = shell("./files .").exits(0).text();
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1 --llio localtmp-size=1Gi,sharedtmp-size=1Gi
                for top in . /local /share /2ndfs/group; do mpiexec ./files $top; done
                """)
            .exits(0);
    assertThat(onHost).contains("size_of(\"log\") = 11", "No such file", "File exists");
    for (int launch = 1; launch <= 4; launch++) {
      assertThat(here.read("output.1/0/" + launch + "/stdout." + launch + ".0")).isEqualTo(onHost);
    }
    assertThat(run.json().at("/storage/written_bytes").asLong())
        .isEqualTo(4 * (15 + 3 + 4 + 250_000 + 11));
  }

  @Test
  void fortransUnitsReachLocalAndMountedPathsAlsoUnderAWrapper() throws Exception {
    build("units.f90");
    here.write("site data/input", "200\n");
    here.write("in", "30\n");
    here.write("wrapper", "#!/bin/bash\necho 4$PMIX_RANK | ./units >log.$PMIX_RANK\n");
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=2 --llio localtmp-size=2Mi
                mpiexec -stdin in ./units; cat result.*
                mpiexec bash wrapper; cat log.*
                mpiexec sh -c 'cd $PJM_LOCALTMP; "$PJM_O_WORKDIR/units" <"$PJM_O_WORKDIR/in"'
                mpiexec -n 1 sh -c './units fill <in'
                """,
                "--mount",
                "/vol0004/group=site data")
            .exits(1);
    assertThat(here.read("job.sh.1.out").lines())
        .containsExactly("230", "231", "back 240", "back 242");
    assertThat(here.read("output.1/0/2/stderr.2.0"))
        .as("random_number")
        .isEqualTo(here.read("output.1/0/1/stderr.1.0"))
        .isNotEqualTo(here.read("output.1/0/1/stderr.1.1"));
    assertThat(here.read("output.1/0/4/stderr.4.0")).contains("No space left on device");
    assertThat(run.text())
        .contains(
            "write /local/plenty (ENOSPC)", "localtmp-size", "/local/result.0, /local/result.1");
  }
}
