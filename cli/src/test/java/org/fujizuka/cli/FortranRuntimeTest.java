package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Fujitsu's run-time options and variables. */
class FortranRuntimeTest extends WithNativePrograms {
  private String output(String commands) throws Exception {
    return shell("{\n" + commands + "\n} 2>&1 | xargs").exits(0).text().strip();
  }

  @Test
  void aRankObeysFort90lAndTheUnitsVariables() throws Exception {
    here.write(
        "w.f90",
        """
        use mpi
        integer :: e, n
        call MPI_Init(e)
        read(5, *) n
        open(10, form='unformatted', access='direct', recl=4)
        write(10, rec=1) n
        close(10)
        call MPI_Finalize(e)
        end
        """);
    here.write("input", "7\n");
    here.script(
            """
            #PJM -L node=1,elapse=5:00
            export FORT90L=-Wl,-T fu05=input fu10=seven.bin
            mpifrtpx w.f90 -o w && mpiexec ./w
            """)
        .exits(0);
    assertThat(here.directory.resolve("seven.bin")).hasBinaryContent(new byte[] {0, 0, 0, 7});
  }

  @Test
  void aUnitsVariableLeavesErrorsAndRewindingToTheProgram() throws Exception {
    here.write("input", "7\n");
    here.write(
        "r.f90",
        "rewind(5)\nread(5, *) n\nread(12, *, iostat=k) m\nprint '(i0, l2)', n, k > 0\nend\n");
    assertThat(output("frtpx r.f90; echo | fu05=input fu12=no/such ./a.out")).isEqualTo("7 T");
    assertThat(here.directory.resolve("fort.12")).doesNotExist();
  }

  @Test
  void minusTTurnsTheBytesOfAllUnitsOrOfOne() throws Exception {
    here.write(
        "t.f90",
        """
        write(10) 1_2
        open(11, file='fort.11', access='stream')
        write(11) 2_2
        open(newunit=n, file='new', access='stream')
        write(n) 3_2
        end
        """);
    shell("frtpx t.f90").exits(0);
    String bytes = "; od -An -tx1 fort.10 fort.11 new";
    assertThat(output("./a.out" + bytes)).isEqualTo("02 00 00 00 01 00 02 00 00 00 02 00 03 00");
    assertThat(output("FORT90L=-Wl,-e99,-T ./a.out -Wl,-T10" + bytes))
        .isEqualTo("00 00 00 02 00 01 00 00 00 02 00 02 00 03");
    assertThat(output("FORT90L=-Wl,-T10 ./a.out" + bytes))
        .isEqualTo("00 00 00 02 00 01 00 00 00 02 02 00 03 00");
    assertThat(output("FORT90L=-Wl,-T10 ./a.out -Wl,-T11" + bytes))
        .isEqualTo("02 00 00 00 01 00 02 00 00 00 00 02 03 00");
    assertThat(output("./a.out -Wl,-Lu; wc -c <fort.10")).isEqualTo("18");
  }

  @Test
  void aVariableNamesAUnitsFileUntilItIsClosed() throws Exception {
    here.write(
        "u.f90",
        """
        character(9) :: text
        read(1, *) n
        write(text, '(i0)') n
        write(100, '(a)') 'linked ' // text
        close(100)
        write(100, '(a)') 'after'
        open(20, file='named')
        write(20, '(a)') 'wins'
        open(30, status='old', position='append')
        write(30, '(a)') 'second'
        open(40, status='scratch')
        end
        """);
    here.write("one", "42\n");
    here.write("log", "first\n");
    assertThat(
            output(
                """
                frt u.f90
                fu01=one fu100='a b' fu20=loses fu30=log fu40=loses ./a.out
                cat 'a b' fort.100 named log
                """))
        .isEqualTo("linked 42 after wins first second");
    assertThat(here.directory.resolve("loses")).doesNotExist();
  }

  @Test
  void otherOptionsMoveTheStreamsAndChangeInput() throws Exception {
    here.write(
        "s.f90",
        """
        character(9) :: word
        read(15, '(i3)') n
        read(15, '(i3)', iostat=k) m
        call getarg(1, word)
        write(16, *) n, k /= 0, iargc(), word
        stop 3
        end
        """);
    shell("frt s.f90").exits(0);
    String run = "printf '1  \\n2\\n' | ./a.out -Wl,-r15,-p16,-m17,-g64,-le";
    assertThat(output(run + " mine; echo $?")).contains("1 F 1 mine", "STOP 3").endsWith(" 0");
    assertThat(output(run + ",-x,-Q,-Z mine"))
        .contains("100 T 1 mine", "-Z is not a run-time option");
    shell("export FLIB_USE_STOPCODE=1; " + run).exits(3);
    shell(run + ",-a 2>backtrace").exits(134);
    here.write(
        "g.f90",
        """
        character(9) :: word
        call get_command_argument(1, word)
        print *, command_argument_count(), word
        end
        """);
    assertThat(output("frt g.f90; ./a.out -Wl,-T mine")).isEqualTo("2 -Wl,-T");
  }
}
