package org.fujizuka.bridge.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.bridge.abi.Abi;
import org.junit.jupiter.api.Test;

class BindingsTest {
  @Test
  void theCHeaderCastsHandlesAndDeclaresEachFunctionUnderItsProfilingNameToo() {
    assertThat(CBindings.declarations("MPI_"))
        .contains(
            "#define MPI_KEYVAL_INVALID (-1)",
            "#define MPI_COMM_WORLD ((MPI_Comm)" + Abi.value("COMM_WORLD") + ")",
            "int MPI_Barrier(MPI_Comm comm);",
            "int PMPI_Barrier(MPI_Comm comm);")
        .noneMatch(line -> line.contains("FJMPI_") || line.contains("rpc_"));
  }

  @Test
  void aFortranEntryPointTakesAddressesAnErrorArgumentAndTheLengthsOfItsStrings() {
    assertThat(entryPoint("pmpi_comm_set_name_"))
        .contains("(int *comm, void *comm_name, int *ierror, size_t comm_name_length)")
        .contains("ALIAS(mpi_comm_set_name_, ", "ALIAS(mpi_comm_set_name__, ");
  }

  @Test
  void aDeferredCallNumbersItsOwnRequest() {
    assertThat(entryPoint("PMPI_Isend")).contains("new_request()", "SENDS", "DEFERRED");
    assertThat(entryPoint("PMPI_Ibarrier")).doesNotContain("new_request()", "DEFERRED");
  }

  @Test
  void theFortranModuleChecksTheTypesOfValuesButNotOfBuffers() {
    assertThat(FortranBindings.interfaces("MPI_"))
        .filteredOn(text -> text.startsWith("subroutine MPI_Bcast("))
        .singleElement()
        .asString()
        .contains("NO_ARG_CHECK :: buffer", "integer(4) :: count", "integer(4) :: ierror");
  }

  @Test
  void fortransConstantsFitTheSeventyTwoColumnsOfFixedForm() {
    assertThat(FortranBindings.constants(""))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("      ") && line.length() <= 72);
  }

  @Test
  void noTemplateLineIsLeftInTheToolchainsFiles() {
    ToolchainFiles.TEXTS.forEach(
        (path, text) -> assertThat(text.lines()).as(path).noneMatch(line -> line.startsWith("@")));
  }

  private static String entryPoint(String name) {
    return CBindings.entryPoints()
        .filter(line -> line.contains(" " + name + "("))
        .findFirst()
        .orElseThrow();
  }
}
