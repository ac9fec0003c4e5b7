package org.fujizuka.tools.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.tools.search.Change;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptEditorTest {
  @TempDir Path directory;

  /** The texts are in Latin-1, so that each character is one byte of the file. */
  private String changed(String text, Map<String, String> options, Map<String, String> mca)
      throws IOException {
    JobScript script =
        JobScript.read(
            Files.writeString(directory.resolve("job.sh"), text, StandardCharsets.ISO_8859_1),
            new Findings());
    PjsubOptions given = new PjsubOptions(Machine.standard(), new Findings());
    script.directives().forEach(directive -> given.add(directive.words(), directive.line()));
    return new String(
        ScriptEditor.changed(
            script,
            given,
            new Change(new TreeMap<>(options), mca, Optional.empty()),
            Path.of(""),
            "# note"),
        StandardCharsets.ISO_8859_1);
  }

  @Test
  void aSettingIsChangedWhereItStandsAndEveryOtherByteStays() throws IOException {
    String shiftJis =
        new String("# 計算".getBytes(Charset.forName("Shift_JIS")), StandardCharsets.ISO_8859_1);
    assertThat(
            changed(
                "#!/bin/bash\n#PJM\t-L \"node=4x6x4:torus,elapse=10:00\" "
                    + shiftJis
                    + "\n\nmpiexec ./a",
                Map.of("node", "3x8x4:torus", "freq", "2000"),
                Map.of()))
        .isEqualTo(
            "#!/bin/bash\n# note\n#PJM\t-L \"node=3x8x4:torus,elapse=10:00\" "
                + shiftJis
                + "\n#PJM -L freq=2000\n\nmpiexec ./a");
  }

  @Test
  void aValueMayHaveQuotesOfItsOwn() throws IOException {
    assertThat(
            changed(
                "#PJM -L node=\"4x3x2:torus\",elapse='10:00'\n",
                Map.of("node", "2x3x4:torus"),
                Map.of()))
        .contains("#PJM -L node=2x3x4:torus,elapse='10:00'\n");
  }

  @Test
  void aNameInsideAnotherIsLeftAlone() throws IOException {
    assertThat(
            changed(
                "#PJM --mpi max-proc-per-node=4 -Lnode=12\n",
                Map.of("node", "2x3x2:torus"),
                Map.of()))
        .contains("#PJM --mpi max-proc-per-node=4 -Lnode=2x3x2:torus\n");
  }

  @Test
  void anMcaParameterIsChangedWhereverTheScriptSetsIt() throws IOException {
    Map<String, String> mca = Map.of("coll_tbi_repeat_max", "4");
    assertThat(
            changed(
                "#PJM -L node=4\n"
                    + "export OMPI_MCA_coll_tbi_repeat_max=\"1\"; mpiexec --mca coll_tbi_repeat_max"
                    + " $N ./a\n",
                Map.of(),
                mca))
        .endsWith(
            "export OMPI_MCA_coll_tbi_repeat_max=4; mpiexec --mca coll_tbi_repeat_max 4 ./a\n");
    assertThat(changed("#!/bin/tcsh\nmpiexec ./a\n", Map.of(), mca))
        .isEqualTo("#!/bin/tcsh\n# note\nsetenv OMPI_MCA_coll_tbi_repeat_max 4\nmpiexec ./a\n");
  }
}
