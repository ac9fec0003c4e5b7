package org.fujizuka.bridge.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.bridge.process.FakeRank;
import org.fujizuka.bridge.toolchain.TestToolchain;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Pages;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the worked example of {@code docs/model/memory.md} through the C library's counters. */
class PageCountingTest {
  private static final long MIB = 1 << 20;
  private static final Pages PAGES = Machine.standard().processor().pages();

  private static final String SOURCE =
      """
      #include <mpi.h>
      #include <stdlib.h>
      #define STEP(code) code; MPI_Barrier(MPI_COMM_WORLD)
      static volatile char table[64 << 20];
      int main(void) {
        STEP();
        STEP(volatile char *field = malloc(1000000000));
        STEP(for (int i = 0; i < 3 << 20; i++) field[i] = 1);
        STEP(void *halo = malloc(100 << 20));
        STEP(table[10 << 20] = table[20 << 20] = table[30 << 20] = 1);
        STEP(free(halo));
        STEP(free((void *)field));
      }
      """;

  private static Path program = Path.of("");

  @BeforeAll
  static void compile(@TempDir Path here) throws IOException {
    program = TestToolchain.compile("mpifccpx", here.resolve("a.c"), SOURCE);
  }

  @Test
  void byDefaultTheHeapCountsWhenAllocatedAndStaticDataWhenTouched() {
    long field = inLargePages(1_000_000_000);
    long pool = inLargePages(100 * MIB + PAGES.topPadBytes());
    assertThat(steps(program, 6, Map.of()))
        .containsExactly(field, 0L, pool, 3 * inLargePages(1), 0L, -field);
    assertThat(List.of(field, pool)).as("the manual's figures").containsExactly(954L, 102L);
  }

  @Test
  void onDemandOnlyTheTouchedPagesOfTheHeapCount() {
    long touched = inLargePages(3 * MIB);
    assertThat(steps(program, 6, Map.of("XOS_MMM_L_PAGING_POLICY", "demand:demand:demand")))
        .containsExactly(0L, touched, 0L, 3 * inLargePages(1), 0L, -touched);
  }

  @Test
  void aPrepagedThreadStackCountsWithThePresetsSize(@TempDir Path here) throws IOException {
    String source =
        """
        #include <mpi.h>
        #include <pthread.h>
        static void *work(void *unused) { MPI_Barrier(MPI_COMM_WORLD); return unused; }
        int main(void) {
          pthread_t thread;
          MPI_Barrier(MPI_COMM_WORLD);
          pthread_create(&thread, 0, work, 0);
          pthread_join(thread, 0);
        }
        """;
    Path threaded = TestToolchain.compile("mpifccpx", here.resolve("threaded.c"), source);
    assertThat(steps(threaded, 1, Map.of("XOS_MMM_L_PAGING_POLICY", "demand:prepage:prepage")))
        .containsExactly(inLargePages(PAGES.threadStackBytes()));
  }

  /** Returns the MiB of the large pages that hold so many bytes. */
  private static long inLargePages(long bytes) {
    return Math.ceilDiv(bytes, PAGES.largeBytes()) * PAGES.largeBytes() / MIB;
  }

  /** Returns the change in MiB at each step of the program. */
  private static List<Long> steps(Path program, int count, Map<String, String> variables) {
    long[] held = new long[count + 1];
    try (FakeRank rank = new FakeRank(program, variables, false)) {
      for (int step = 0; step < held.length; step++) {
        var _ = rank.nextTurn();
        held[step] = rank.heldMib();
        rank.answer();
      }
    }
    return IntStream.range(1, held.length).mapToObj(step -> held[step] - held[step - 1]).toList();
  }
}
