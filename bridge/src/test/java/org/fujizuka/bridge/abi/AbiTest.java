package org.fujizuka.bridge.abi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AbiTest {
  @Test
  void everyConstantHasTheValueThatIsBuiltIntoUsersPrograms() throws IOException {
    try (InputStream in =
        requireNonNull(AbiTest.class.getResourceAsStream("pinned-constants.txt"))) {
      List<String> pinned =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .toList();
      assertThat(Abi.CONSTANTS)
          .map(each -> each.type() + " " + each.name() + " " + each.value())
          .containsExactlyInAnyOrderElementsOf(pinned);
    }
  }

  @Test
  void aConstantIsLookedUpWithoutItsMpiPrefix() {
    assertThat(Abi.value("MAX_PROCESSOR_NAME")).isEqualTo(256);
    assertThat(Abi.value("FJMPI_ERR_TOPOLOGY_NO_PROCESS")).isEqualTo(80);
    assertThatThrownBy(() -> Abi.value("NO_SUCH_CONSTANT")).hasMessage("NO_SUCH_CONSTANT");
  }

  @Test
  void functionsHaveDistinctNamesAndAreNumberedByTheirRows() {
    assertThat(Abi.FUNCTIONS).map(Prototype::name).doesNotHaveDuplicates();
    assertThat(Abi.FUNCTIONS)
        .map(Prototype::number)
        .isEqualTo(IntStream.range(0, Abi.FUNCTIONS.size()).boxed().toList());
  }

  @Test
  void aSendWhoseBufferMayBeInlinedHasTheArgumentsWhereTheCLibraryLooksForThem() {
    assertThat(Abi.FUNCTIONS)
        .filteredOn(each -> each.is("sends"))
        .isNotEmpty()
        .allSatisfy(
            each ->
                assertThat(each.parameters())
                    .map(Prototype.Parameter::declaration)
                    .map(text -> text.replaceFirst("(send)?(buf|count|(data)?type)$", ""))
                    .startsWith("const void *", "int ", "MPI_Datatype ", "int dest"));
  }

  @Test
  void aRowIsParsedIntoParametersAndMarks() {
    Prototype function =
        Prototype.parse(
            7, "int MPI_Try(const char *name, MPI_Comm comm, int ranks[]) narrow c-only");
    assertThat(function.parameters())
        .containsExactly(
            new Prototype.Parameter("const char *name", "char", true, "name"),
            new Prototype.Parameter("MPI_Comm comm", "MPI_Comm", false, "comm"),
            new Prototype.Parameter("int ranks[]", "int", true, "ranks"));
    assertThat(function.marks()).containsExactlyInAnyOrder("narrow", "c-only");
    assertThat(function.hasFortranForm()).isFalse();
    assertThat(function.indexOf("ranks")).isEqualTo(2);
    assertThat(function.indexOf("tag")).isEqualTo(-1);
  }

  @Test
  void aVariadicFunctionKeepsItsDotsAndHasNoErrorArgumentInFortran() {
    Prototype function = Prototype.parse(0, "int MPI_Pcontrol(const int level, ...)");
    assertThat(function.declaration("PMPI_Pcontrol"))
        .isEqualTo("int PMPI_Pcontrol(const int level, ...)");
    assertThat(function.hasErrorArgument()).isFalse();
  }

  @Test
  void aMalformedRowIsQuotedInTheError() {
    assertThatThrownBy(() -> Prototype.parse(0, "int MPI_Broken"))
        .hasMessageContaining("'int MPI_Broken'");
  }
}
