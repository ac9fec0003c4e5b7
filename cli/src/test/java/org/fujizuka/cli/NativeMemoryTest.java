package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A native rank's memory counts as the node would back it. */
class NativeMemoryTest extends WithNativePrograms {
  /** With this much declared, every launch is near the limit, and its warning gives its peak. */
  private static final int DECLARED_MEBIBYTES = 27_770;

  private static final int LIBRARY_MEBIBYTES = 89;
  private static final Pattern PEAK = Pattern.compile("its node held (\\d+)\\.\\d MiB of 29315.3");

  /** Each row is the application's peak in MiB, and a command for one rank. */
  private String assertPeaks(String table) throws Exception {
    List<String[]> rows = table.lines().map(line -> line.strip().split(" +", 2)).toList();
    StringBuilder script = new StringBuilder("#PJM -L node=1,elapse=10:00\nset -e\n");
    script.append("P=XOS_MMM_L_PAGING_POLICY\n");
    // A warning is given only once, so the declared amounts differ.
    for (int row = 0; row < rows.size(); row++) {
      script.append("env %s %d\n".formatted(rows.get(row)[1], DECLARED_MEBIBYTES + 11 * row));
    }
    String text = here.script(script.toString()).exits(0).text();
    List<Integer> peaks =
        PEAK.matcher(text).results().map(each -> Integer.valueOf(each.group(1))).toList();
    assertThat(peaks).as(text).hasSameSizeAs(rows);
    for (int row = 0; row < rows.size(); row++) {
      // A page each for .data, the heap and the stack comes on top, and up to one for rounding.
      assertThat(peaks.get(row) - DECLARED_MEBIBYTES - 11 * row - LIBRARY_MEBIBYTES)
          .as(rows.get(row)[1])
          .isCloseTo(Integer.parseInt(rows.get(row)[0]) + 5, within(5));
    }
    return text;
  }

  @Test
  void theHeapCountsWhenAllocatedAndTheRestWhenTouched() throws Exception {
    build("memory.c", "-Kfast,openmp");
    here.write(
        "new.cc",
        """
        #include <mpi.h>
        #include <cstdlib>
        int main(int argc, char **argv) {
          MPI_Init(&argc, &argv);
          fujizuka_hold_memory(atof(argv[1]) * (1 << 20));
          double *volatile field = new double[300 << 17];
          delete[] field;
          return MPI_Finalize();
        }
        """);
    here.write(
        "allocate.f90",
        """
        use mpi
        real(8), allocatable :: field(:)
        character(9) :: word
        call MPI_Init(ierror)
        call getarg(1, word)
        read(word, *) declared
        call fujizuka_hold_memory(declared * 2d0**20)
        allocate(field(400 * 2**17))
        call MPI_Bcast(field, 1, MPI_REAL8, 0, MPI_COMM_WORLD, ierror)
        deallocate(field)
        call MPI_Finalize(ierror)
        end
        """);
    shell("mpiFCCpx -Kfast new.cc -o new; mpifrtpx -Kfast allocate.f90 -o allocate").exits(0);
    assertPeaks(
        """
          0 mpiexec ./memory nothing 0
        200 mpiexec ./memory keeps 200
        200 mpiexec ./memory frees 200
        200 mpiexec ./memory pieces 200
        300 mpiexec ./memory resizes 300
        100 mpiexec ./memory bss 100
         50 mpiexec ./memory stack 50
        300 mpiexec ./memory maps 200
          0 mpiexec ./memory reserves 100
        356 mpiexec ./memory then-bss 100
        256 mpiexec ./memory then-bss 200
        806 mpiexec ./memory team 200
        200 mpiexec ./memory single 200
        300 mpiexec ./new
        400 mpiexec ./allocate
        """);
  }

  @Test
  void theVariablesAndTheFlagsChooseThePaging() throws Exception {
    shell(
            """
            cp '%s' .
            mpifccpx -Kopenmp memory.c -o large
            mpifccpx -Kopenmp,nolargepage memory.c -o normal
            mpicc -fopenmp memory.c -o gnu
            mpicc -fopenmp memory.c -o linked -Wl,-T/opt/FJSVxos/mmm/util/bss-2mb.lds -lmpg
            """
                .formatted(SOURCES.resolve("memory.c")))
        .exits(0);
    String text =
        assertPeaks(
            """
              0 mpiexec ./normal keeps 100000
             10 mpiexec ./gnu touches 320
            320 mpiexec ./linked touches 320
             10 XOS_MMM_L_HPAGE_TYPE=none $P=prepage:prepage:prepage mpiexec ./large touches 320
            160 $P=demand:demand:demand mpiexec ./large touches 320
             50 $P=demand:demand:demand mpiexec ./large touches 100
            256 $P=prepage:demand:prepage mpiexec ./large nothing 0
            556 $P=demand mpiexec ./large keeps 300
             24 $P=demand:prepage:prepage mpiexec ./large team 0
              4 XOS_MMM_L_LPG_MODE=base XOS_MMM_L_PAGEING=1 mpiexec ./large stack 64
            456 XOS_MMM_L_ARENA_FREE=2 mpiexec ./large then-bss 200
            256 MALLOC_MMAP_THRESHOLD_=0x4000000 mpiexec ./large then-bss 100
            518 XOS_MMM_L_MAX_ARENA_NUM=3 mpiexec ./large team 0
            774 XOS_MMM_L_ARENA_LOCK_TYPE=0 XOS_MMM_L_PRINT_ENV=on mpiexec ./large team 0
            """);
    assertThat(text)
        .contains(
            "XOS_MMM_L_PAGING_POLICY='demand' is not valid, so it means prepage:demand:prepage.",
            "XOS_MMM_L_PAGEING is not a variable");
    assertThat(shell("cat output.*/*/*/stderr.*").text())
        .contains("XOS_MMM_L_PAGING_POLICY=demand:demand:prepage\n");
  }

  @Test
  void ranksThatAllocateTogetherRunOutAndRanksThatTakeTurnsDoNot() throws Exception {
    build("memory.c", "-Kfast,openmp");
    String job = "#PJM -L node=1,elapse=5:00\n#PJM --mpi proc=4\nmpiexec ./memory ";
    for (String way : List.of("keeps", "frees", "fills")) {
      Workspace.Run run = here.script(job + way + " 10240\n").exits(1);
      assertThat(run.field("status")).as(way).isEqualTo("out-of-memory");
      assertThat(run.text()).contains("PJM CODE 12").doesNotContain("filled", "within 5 %");
    }
    assertThat(here.script("#PJM -L node-mem=4Gi\n" + job + "keeps 1024\n").exits(1).text())
        .contains("of 4096.0 MiB (PJM CODE 12)", "the job's own -L node-mem");
    // It is more than many hosts have.
    Workspace.Run turns = here.script(job + "turns 26000\n").exits(0);
    assertThat(turns.text()).doesNotContain("warning");
    assertThat(here.script(job + "turns 26000\n").field("digest")).isEqualTo(turns.field("digest"));
  }

  @Test
  void prepagedStaticDataNeedsTwiceItsSizeAtTheStart() throws Exception {
    build("memory.c", "-Kopenmp", "-DBSS_MIB=2200");
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1,elapse=5:00
                #PJM --mpi proc=8
                mpiexec ./memory nothing 0 && echo fits
                XOS_MMM_L_PAGING_POLICY=prepage:demand:prepage mpiexec ./memory nothing 0
                """)
            .exits(1);
    assertThat(run.text()).containsPattern("rank 0: application 44\\d\\d.0 MiB");
    assertThat(here.read("job.sh.1.out")).isEqualTo("fits\n");
  }

  @Test
  void untouchedStaticDataMayBeLargerThanTheHost() throws Exception {
    here.write(
        "vast.f90",
        """
        use mpi
        real(8) :: field(2_8**35), last
        common /vast/ field, last
        call MPI_Init(ierror)
        last = 1
        field(2_8**34) = 2
        call MPI_Barrier(MPI_COMM_WORLD, ierror)
        print '(i0)', nint(last + field(2_8**34) + field(9))
        call MPI_Finalize(ierror)
        end
        """);
    assertThat(
            shell(
                    "mpifrtpx -Kcmodel=large -ovast vast.f90; mpiexec -n 1 ./vast; strip vast;"
                        + " mpiexec -n 1 ./vast")
                .exits(0)
                .text())
        .isEqualTo("3\n3\n");
  }

  @Test
  void theHeapOfAProgramWithoutMpiCountsToo() throws Exception {
    here.write(
        "serial.f90",
        """
        character(8) :: word
        real(8), allocatable :: field(:)
        call get_command_argument(1, word)
        read(word, *) mebibytes
        do i = 1, 3
          allocate(field(mebibytes * 131072_8))
          field(i) = i
          print '(i0)', nint(field(i))
          deallocate(field)
        end do
        end
        """);
    shell("frtpx -Kfast serial.f90").exits(0);
    String head = "#PJM -L node=2 --mpi proc=8\n";
    assertThat(
            here.script(head + "./a.out 28500; ./a.out 20000; mpiexec ./a.out 7000\n")
                .exits(0)
                .text())
        .contains("within 5 %");
    assertThat(here.read("job.sh.1.out")).isEqualTo("1\n2\n3\n".repeat(2));
    for (String command : List.of("./a.out 30000; echo goes on", "mpiexec ./a.out 7500")) {
      assertThat(here.script(head + command).exits(1).field("status")).isEqualTo("out-of-memory");
    }
    assertThat(here.read("job.sh.2.out")).isEmpty();
  }

  @Test
  void aNewThatNothingReadsCountsUnderKfast() throws Exception {
    here.write("unread.cpp", "int main() { new double[4000L << 20]; }");
    assertThat(here.script("mpiFCCpx -Kfast unread.cpp && mpiexec ./a.out\n").field("status"))
        .isEqualTo("out-of-memory");
  }

  @Test
  void aRankThatIsBoundHasOnlyItsOwnCmg() throws Exception {
    build("memory.c", "-Kfast,openmp");
    String bound = "mpiexec -mca plm_ple_memory_allocation_policy bind_";
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1,elapse=5:00
                #PJM --mpi proc=8
                #PJM -s
                mpiexec ./memory first 8000 && echo spills
                %1$snonlocal ./memory first 8000 && echo nonlocal
                %1$slocal ./memory first 6900 && echo near
                %1$slocal -n 2 ./memory keeps 4000 && echo cyclic
                %1$slocal -n 2 -mca plm_ple_numanode_assign_policy share_band ./memory keeps 4000
                """
                    .formatted(bound))
            .exits(1);
    assertThat(run.field("status")).isEqualTo("out-of-memory");
    assertThat(run.text())
        .containsPattern("its CMG 0 held 7\\d+.\\d MiB of 7328.8 MiB of memory, which is within 5")
        .contains("ran out of memory in CMG 0, to which bind_local binds rank", "PJM CODE 23");
    assertThat(here.read("job.sh.1.out")).isEqualTo("spills\nnonlocal\nnear\ncyclic\n");
    assertThat(here.read("job.sh.1.stats")).containsPattern("PJM CODE +: 23");
  }

  @Test
  void aProgramMayBringItsOwnAllocatorAndItsRandomDeviceRepeats() throws Exception {
    here.write(
        "draw.cc",
        """
        #include <mpi.h>
        #include <iostream>
        #include <random>
        int main() {
          MPI_Init(0, 0);
          char *block;
          MPI_Alloc_mem(99, MPI_INFO_NULL, &block);
          MPI_Free_mem(block);
          free(realpath(".", 0));
          std::cout << std::random_device()() << std::endl;
          return MPI_Finalize();
        }
        """);
    here.environment.put("ASAN_OPTIONS", "detect_leaks=0");
    List<String> draws =
        shell(
                """
                mpiFCC draw.cc -o plain; mpiFCC -fsanitize=address draw.cc -o checked
                mpiexec -n 2 ./plain; mpiexec -n 2 ./checked
                """)
            .exits(0)
            .text()
            .lines()
            .toList();
    assertThat(draws.subList(0, 2)).doesNotHaveDuplicates().isEqualTo(draws.subList(2, 4));
  }
}
