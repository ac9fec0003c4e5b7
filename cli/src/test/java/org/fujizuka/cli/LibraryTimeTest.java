package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** The time of library calls, and of code that the wrappers did not build, in whole jobs. */
class LibraryTimeTest extends WithNativePrograms {
  private static final String BUILD =
      """
      source "$root/scripts/toolchain.sh"
      need_numerical_libraries
      cp "$sources"/libraries/*.c .
      gcc -O1 -c spin.c
      gcc -O1 -shared -fPIC spin.c -o libspin.so
      if mpifcc caller.c spin.o; then echo "dgemm_ has linked with no BLAS"; exit 1; fi
      blas=$root/.tools/libblas/lib
      mpifcc -Kfast caller.c spin.o -L"$blas" -Wl,-rpath,"$blas" -SSL2 -o with-object
      mpifcc -Kfast caller.c -L. -L"$blas" -Wl,-rpath,"$blas:$PWD" -l:libopenblas.so.0 -lspin -o with-library
      echo 'void spin(void); int main(void) { spin(); }' | gcc -xc - -xnone spin.o -o plain
      """;

  @Test
  void blasIsChargedAndUncountedCodeIsNamedButMovesNoClock() throws Exception {
    here.environment.put("root", Workspace.ROOT.toString());
    here.environment.put("sources", SOURCES.toString());
    shell(BUILD).exits(0);
    String script =
        """
        #PJM -L node=1,elapse=1:00,freq=2200,eco_state=0
        mpiexec -n 1 -stdout-proc printed ./with-object $SPINS
        mpiexec -n 1 -stdout-proc printed ./with-library $SPINS
        [ -z "$SPINS" ] || ./plain
        """;

    Workspace.Run brief = here.script(script.replace("$SPINS", "")).exits(0);
    // The efficiency for n = 400 is 0.853 / (1 + 35 / 400), and the peak is 70.4 GFLOP/s.
    assertThat(here.read("printed.1.0")).isEqualTo("400 at 55 GFLOP/s\n");
    assertThat(here.read("printed.2.0")).isEqualTo("400 at 55 GFLOP/s\n");
    assertThat(brief.json().at("/functions/0/name").asText()).isEqualTo("dgemm_");
    assertThat(brief.json().has("uncounted")).isFalse();
    assertThat(brief.text()).doesNotContain("warning");

    Workspace.Run spinning = here.script(script.replace("$SPINS", "spin")).exits(0);
    JsonNode estimates = spinning.json().at("/uncounted/seconds");
    assertThat(estimates.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("with-object", "libspin.so", "plain");
    assertThat(spinning.text())
        .contains("code that the wrappers did not build: 'libspin.so', 'plain', 'with-object'");
    assertThat(spinning.json().at("/time/compute").asDouble())
        .isCloseTo(brief.json().at("/time/compute").asDouble(), within(1e-6));
  }
}
