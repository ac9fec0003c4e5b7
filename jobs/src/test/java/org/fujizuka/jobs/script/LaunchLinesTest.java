package org.fujizuka.jobs.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.jobs.input.Findings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchLinesTest {
  @TempDir Path directory;

  private List<Integer> linesOf(String script, String... calls) throws IOException {
    LaunchLines lines =
        new LaunchLines(
            JobScript.read(Files.writeString(directory.resolve("job.sh"), script), new Findings()));
    return Stream.of(calls).map(call -> lines.next(List.of(call.split(" ", -1)))).toList();
  }

  @Test
  void aCallHasTheLineWhoseWordsFitItBest() throws IOException {
    String script =
        """
        # mpiexec ./solve 1
        echo mpiexec ./solve 1
        for n in 1 2; do time mpiexec ./solve "$n"; done
        mpiexec ./solve last
        $RUN \\
          ./plot
        """;
    assertThat(linesOf(script, "./solve 1", "./solve 2", "./solve last", "./plot", "./other"))
        .containsExactly(3, 3, 4, 5, 0);
  }

  @Test
  void equalLinesTakeTurns() throws IOException {
    assertThat(linesOf("mpiexec ./a\r\n\r\nmpiexec ./a\r\n", "./a", "./a")).containsExactly(1, 3);
  }
}
