package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fujizuka.cluster.Runs.completed;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.MpiFile;
import org.fujizuka.mpi.StorageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiIoTest {
  private static final int SIDE = 1_200;

  /** A rank of 12 has a block of a 3 by 4 grid. */
  private static Datatype block(int rank) {
    return Datatype.subarray(
        new int[] {SIDE, SIDE},
        new int[] {SIDE / 3, SIDE / 4},
        new int[] {rank / 4 * (SIDE / 3), rank % 4 * (SIDE / 4)},
        Datatype.INT);
  }

  private static int[] cells(int rank) {
    return IntStream.range(0, SIDE * SIDE / 12)
        .map(
            at ->
                (rank / 4 * (SIDE / 3) + at / (SIDE / 4)) * SIDE
                    + rank % 4 * (SIDE / 4)
                    + at % (SIDE / 4))
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true"})
  void blocksOfAMatrixLandInRowOrder(
      boolean writesTogether, boolean readsTogether, @TempDir Path directory) throws IOException {
    completed(
        Scenario.onNodes("6").ranksPerNode(2).directory(directory),
        mpi -> {
          int rank = mpi.world().rank();
          try (MpiFile file = mpi.world().openFile("matrix", FileMode.CREATE)) {
            file.setView(8, Datatype.INT, block(rank));
            if (writesTogether) {
              file.writeAll(Buffer.of(cells(rank)));
            } else {
              file.write(Buffer.of(cells(rank)));
            }
            assertThat(file.position()).isEqualTo(SIDE * SIDE / 12);
            file.sync();
            file.setView(8, Datatype.INT, block(11 - rank));
            int[] got = new int[SIDE * SIDE / 12];
            long bytes =
                readsTogether ? file.readAtAll(7, Buffer.of(got)) : file.readAt(7, Buffer.of(got));
            assertThat(bytes).isEqualTo(4L * (got.length - 7));
            assertThat(Arrays.copyOf(got, got.length - 7))
                .isEqualTo(Arrays.copyOfRange(cells(11 - rank), 7, got.length));
          }
        });
    int[] stored = new int[2 + SIDE * SIDE];
    ByteBuffer.wrap(Files.readAllBytes(directory.resolve("matrix")))
        .order(ByteOrder.nativeOrder())
        .asIntBuffer()
        .get(stored);
    assertThat(stored)
        .isEqualTo(IntStream.range(-2, SIDE * SIDE).map(cell -> Math.max(0, cell)).toArray());
  }

  @Test
  void aCollectiveWriteOfSmallPiecesBeatsIndependentOnes() {
    Function<Boolean, Double> seconds =
        together ->
            completed(
                    Scenario.onNodes("12"),
                    mpi -> {
                      try (MpiFile file = mpi.world().openFile("matrix", FileMode.CREATE)) {
                        file.setView(0, Datatype.INT, block(mpi.world().rank()));
                        Consumer<Buffer> write = together ? file::writeAll : file::write;
                        write.accept(Buffer.ofSize(SIDE * SIDE / 12, Datatype.INT));
                      }
                    })
                .seconds();
    assertThat(seconds.apply(false)).isGreaterThan(5 * seconds.apply(true));
  }

  @Test
  void offsetsSizesAndFaultsAreTheSameOnEveryRank() {
    completed(
        Scenario.onNodes("4"),
        mpi -> {
          Comm world = mpi.world();
          assertThatThrownBy(() -> world.openFile("none"))
              .isInstanceOf(StorageException.class)
              .hasMessageContaining("ENOENT");
          try (MpiFile file = world.openFile("f", FileMode.CREATE_NEW)) {
            file.writeAtAll(8L * world.rank(), Buffer.of(new long[] {world.rank() + 1}));
            assertThat(file.size()).isEqualTo(32);
            file.setSize(24);
            long[] all = {9, 9, 9, 9};
            assertThat(file.readAll(Buffer.of(all))).isEqualTo(24);
            assertThat(all).containsExactly(1, 2, 3, 9);
            assertThatThrownBy(
                    () ->
                        file.setView(
                            0,
                            Datatype.INT,
                            Datatype.indexed(new int[] {1, 1}, new int[] {3, 1}, Datatype.INT)))
                .hasMessageContaining("must rise");
          }
          try (MpiFile file = world.openFile("/share/f", FileMode.CREATE)) {
            assertThatThrownBy(() -> file.writeAtAll(0, Buffer.ofSize(world.rank() == 2 ? 1 : 0)))
                .hasMessageContaining("ENOSPC");
          }
        });
  }
}
