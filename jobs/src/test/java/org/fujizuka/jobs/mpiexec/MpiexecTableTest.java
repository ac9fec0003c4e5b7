package org.fujizuka.jobs.mpiexec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fujizuka.config.input.BadInput;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of mpiexec in Fujitsu's MPI user's guide. */
class MpiexecTableTest {
  private static final String APP =
      """
      # 二つのプログラム
      -n 2 -x "A=a b" ./a.out one // not an argument

      -np 4\t-tune own ./b.out # nor this
      """;

  @TempDir Path directory;
  private final List<String> warnings = new ArrayList<>();

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(directory.resolve("own"), "p=own\nq=own\n");
    Files.writeString(directory.resolve("outer"), "p=outer\nq=outer\nr=outer\n");
    Files.writeString(directory.resolve("tuned"), "-tune own ./a.out\n");
    Files.writeString(directory.resolve("plain"), "./a.out\n");
    Files.writeString(directory.resolve("mca"), "\n-n 1 -mca p 1 ./a.out\n");
    Files.writeString(directory.resolve("uncounted"), "-n 1 ./a.out\n./b.out\n");
    Files.writeString(directory.resolve("empty"), "# nothing\n");
  }

  private MpiexecLine parse(String words) {
    return MpiexecLine.parse(
        List.of(words.split(" ", -1)), Map.of(), directory::resolve, warnings::add);
  }

  /** Each row has the names, their arguments, and what the line then holds or is warned of. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c n np                  | 3         | OptionalInt[3]
          x                       | A=b       | {A=b}
          mca                     | p 1       | mca={p=1}
          mca                     | mca_base_param_file_prefix own | mca={p=own, q=own}
          mca                     | mca_base_param_file_prefix gone | gone is not a file
          tune                    | own       | mca={p=own, q=own}
          stdin                   | in        | /in]
          vcoordfile              | places    | /places]
          of-proc std-proc        | f         | stdout=f, stderr=f
          ofout-proc stdout-proc  | f         | stdout=f, stderr=./
          oferr-proc stderr-proc  | f         | /stdout, stderr=f
          ofprefix stdprefix      | rank,nid  | prefixes=[rank, nid]
          of std ofout stdout oferr stderr | f | PLE 0605
          debuglib                |           | [./a.out, 1]
          fjdbg-dlock             |           | fjdbg-dlock is not modelled
          fjdbg-sig               | all       | fjdbg-sig is not modelled
          fjdbg-out-dir           | logs      | fjdbg-out-dir is not modelled
          gdbx                    | 0:script  | gdbx is not modelled
          """)
  void eachOptionIsModelledOrNamed(String names, String arguments, String expected) {
    for (String name : names.split(" ", -1)) {
      for (String dashes : List.of("-", "--")) {
        warnings.clear();
        MpiexecLine line =
            parse(dashes + name + (arguments == null ? "" : " " + arguments) + " ./a.out 1");

        assertThat(line.programs().getFirst().command()).containsExactly("./a.out", "1");
        assertThat(line + " " + warnings).contains(expected);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void anAppFileHasALineForEachProgram(String lineEnd) throws IOException {
    Files.writeString(directory.resolve("app"), "\uFEFF" + APP.replace("\n", lineEnd));

    List<MpiexecLine.Program> programs = parse("-app absent --app app").programs();

    assertThat(programs).extracting(each -> each.ranks().orElseThrow()).containsExactly(2, 4);
    assertThat(programs)
        .extracting(MpiexecLine.Program::command)
        .containsExactly(List.of("./a.out", "one"), List.of("./b.out"));
    assertThat(programs)
        .extracting(MpiexecLine.Program::environment)
        .containsExactly(Map.of("A", "a b"), Map.of());
  }

  @Test
  void theLinesMcaWinsOverTheFilesTuneWhichReplacesTheLines() {
    assertThat(parse("--app tuned -tune outer -mca p line").mca())
        .isEqualTo(Map.of("p", "line", "q", "own"));
    assertThat(parse("-tune outer --app plain").mca()).containsEntry("r", "outer");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --app mca           | mca:2: an --app file takes no -mca
          --app uncounted     | each needs its own -n
          --app empty         | is empty
          --app absent        | cannot read the --app file absent
          -n 2 --app plain    | stand in its file
          --app plain ./b.out | stand in its file
          """)
  void aBadAppFileIsNamed(String words, String message) {
    assertThatThrownBy(() -> parse(words))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }
}
