package org.fujizuka.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.fujizuka.cluster.Runs.completed;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.Storage;
import org.fujizuka.mpi.StorageException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each area and each {@code --llio} parameter does. */
class LlioTest {
  private static final long MIB = 1 << 20;

  private static Scenario job(String nodes, String llio) {
    return Scenario.onNodes(nodes)
        .pjsub(
            "--llio", "localtmp-size=4Gi,sharedtmp-size=1Gi" + (llio.isEmpty() ? "" : "," + llio));
  }

  private static void write(Mpi mpi, String path, int calls, long bytes) {
    try (OpenFile file = mpi.storage().create(path)) {
      IntStream.range(0, calls).forEach(_ -> file.write(Buffer.ofSize(bytes)));
    }
  }

  private static void read(Mpi mpi, String path, long bytes, FileMode... modes) {
    try (OpenFile file = mpi.storage().open(path, modes)) {
      while (file.read(Buffer.ofSize(bytes)) > 0) {
        mpi.compute(bytes / 1e9);
      }
    }
  }

  /** The seconds that rank 0 spends in the second of two programs. */
  private static double time(Scenario job, Program first, Program second) {
    return Double.parseDouble(
        completed(
                job.ranks(1),
                mpi -> {
                  first.run(mpi);
                  double start = mpi.wtime();
                  second.run(mpi);
                  System.out.print(mpi.wtime() - start);
                })
            .output(0));
  }

  private static String error(Runnable call) {
    try {
      call.run();
      return "none";
    } catch (StorageException failed) {
      return failed.error();
    }
  }

  @Test
  void aNodeSeesItsOwnLocalAndEveryonesShare() {
    Result result =
        completed(
            job("2", "").ranksPerNode(2),
            mpi -> {
              if (mpi.world().rank() == 0) {
                Stream.of("/local/f", "/share/f", "/2ndfs/group/f", "/vol0004/data/group/f", "f")
                    .forEach(path -> write(mpi, path, 1, 5));
              }
              mpi.world().barrier();
              System.out.print(
                  mpi.storage().list("/local")
                      + " "
                      + mpi.storage().size("/share/f")
                      + mpi.storage().size("/2ndfs/group/f")
                      + mpi.storage().size("/vol0004/data/group/f")
                      + mpi.storage().size("./f"));
            });
    assertThat(List.of(result.output(1), result.output(2))).containsExactly("[f] 5555", "[] 5555");
    assertThat(result.toString()).contains("temporary area end with the job: /local/f, /share/f.");
  }

  @Test
  void aCallFailsAsUnderPosix() {
    completed(
        job("1", ""),
        mpi -> {
          Storage storage = mpi.storage();
          storage.makeDirectory("d");
          write(mpi, "d/f", 1, 5);
          assertThat(
                  Stream.<Runnable>of(
                          () -> storage.open("g"),
                          () -> storage.create("e/f"),
                          () -> storage.open("d/f", FileMode.CREATE_NEW),
                          () -> storage.open("d"),
                          () -> storage.create("d/f/g"),
                          () -> storage.removeDirectory("d"),
                          () -> storage.rename("d/f", "/share/f"),
                          () -> storage.open("d/f").write(Buffer.ofSize(1)),
                          () -> storage.open("d/f").seek(-1),
                          () -> storage.create("a\0b"))
                      .map(LlioTest::error))
              .containsExactly(
                  "ENOENT",
                  "ENOENT",
                  "EEXIST",
                  "EISDIR",
                  "ENOTDIR",
                  "ENOTEMPTY",
                  "EXDEV",
                  "EBADF",
                  "EINVAL",
                  "EINVAL");
        });
  }

  @Test
  void aTemporaryAreaFillsUpAndDeletingMakesRoom() {
    completed(
        job("1", ""),
        mpi -> {
          for (String area : List.of("/local", "/share")) {
            int chunks = area.equals("/local") ? 64 : 16;
            write(mpi, area + "/a", chunks, 64 * MIB);
            assertThat(error(() -> write(mpi, area + "/b", 1, 1))).isEqualTo("ENOSPC");
            mpi.storage().delete(area + "/a");
            write(mpi, area + "/b", chunks, 64 * MIB);
          }
        });
    assertThat(Scenario.onNodes("1").run(mpi -> write(mpi, "/local/f", 1, 1)).toString())
        .contains("FAILED", "ENOSPC", "Raise --llio localtmp-size");
  }

  @Test
  void onlyAStripedFileOutgrowsOneSsd() {
    Program program = mpi -> System.out.print(error(() -> write(mpi, "/share/f", 40, 16 * MIB)));
    assertThat(
            Stream.of(1, 3)
                .map(
                    count ->
                        completed(
                                job("2x3x8:torus", "sharedtmp-size=16Mi,stripe-count=" + count)
                                    .ranks(1),
                                program)
                            .output(0)))
        .containsExactly("ENOSPC", "none");
  }

  @Test
  void stripesSpreadAWriteBackOverTheSios() {
    ToDoubleFunction<String> seconds =
        llio -> time(job("2x3x8:torus", llio), _ -> {}, mpi -> write(mpi, "f", 64, 16 * MIB));
    double striped = seconds.applyAsDouble("stripe-count=3");
    assertThat(seconds.applyAsDouble("stripe-count=1")).isGreaterThan(2 * striped);
    assertThat(seconds.applyAsDouble("stripe-count=3,stripe-size=1Gi")).isGreaterThan(2 * striped);
  }

  @Test
  void anAsynchronousCloseLeavesTheWaitToTheJobsEnd() {
    Program program =
        mpi -> {
          write(mpi, "f", 64, 16 * MIB);
          System.out.print(mpi.wtime());
        };
    Result waits = completed(job("1", ""), program);
    Result goesOn = completed(job("1", "async-close=on"), program);
    assertThat(Double.parseDouble(goesOn.output(0)))
        .isLessThan(Double.parseDouble(waits.output(0)) / 3);
    assertThat(goesOn.seconds()).isCloseTo(waits.seconds(), withinPercentage(3));
    Result cut = job("1", "async-close=on").elapseLimit(Duration.ofSeconds(2)).run(program);
    assertThat(cut.outcome()).isEqualTo(Outcome.ELAPSE_LIMIT);
    assertThat(cut.lostFiles()).containsExactly("f");
  }

  @Test
  void theNodesCacheKeepsWhatFits() {
    ToDoubleFunction<String> again =
        llio ->
            time(
                job("1", "cn-cached-write-size=0," + llio),
                mpi -> {
                  write(mpi, "/local/f", 4, 16 * MIB);
                  read(mpi, "/local/f", 64 * MIB);
                },
                mpi -> mpi.storage().open("/local/f").read(Buffer.ofSize(64 * MIB)));
    double cached = again.applyAsDouble("cn-read-cache=on");
    assertThat(again.applyAsDouble("cn-read-cache=off")).isGreaterThan(4 * cached);
    assertThat(again.applyAsDouble("cn-cache-size=8Mi")).isGreaterThan(4 * cached);
  }

  @Test
  void smallCallsGainFromCachedWritesAndReadAhead() {
    Program writes = mpi -> write(mpi, "/local/f", 2_000, 4_097);
    assertThat(time(job("1", "cn-cached-write-size=4Ki"), _ -> {}, writes))
        .isGreaterThan(2 * time(job("1", ""), _ -> {}, writes));
    Program reads = mpi -> read(mpi, "/local/f", 4_096);
    assertThat(time(job("1", "cn-cached-write-size=0,auto-readahead=off"), writes, reads))
        .isGreaterThan(1.5 * time(job("1", "cn-cached-write-size=0"), writes, reads));
  }

  @Test
  void theSiosCacheKeepsTheLatestUsedAndDirectIoDropsIt(@TempDir Path directory)
      throws IOException {
    for (String name : List.of("a", "b", "c")) {
      try (RandomAccessFile file = new RandomAccessFile(directory.resolve(name).toFile(), "rw")) {
        file.setLength(400 * MIB);
      }
    }
    Function<String, Scenario> job =
        llio -> job("1", "localtmp-size=85Gi,cn-read-cache=off," + llio).directory(directory);
    BiFunction<String, String, Double> lastAfter =
        (llio, names) ->
            time(
                job.apply(llio),
                mpi ->
                    names
                        .chars()
                        .forEach(
                            name ->
                                read(
                                    mpi,
                                    Character.toString(Character.toLowerCase(name)),
                                    16 * MIB,
                                    Character.isUpperCase(name)
                                        ? new FileMode[] {FileMode.DIRECT}
                                        : new FileMode[0])),
                mpi -> read(mpi, "a", 16 * MIB));
    double hit = lastAfter.apply("sio-read-cache=on", "a");
    assertThat(lastAfter.apply("sio-read-cache=on", "abac")).isCloseTo(hit, withinPercentage(5));
    assertThat(
            List.of(
                lastAfter.apply("sio-read-cache=off", "a"),
                lastAfter.apply("sio-read-cache=on", "abc"),
                lastAfter.apply("sio-read-cache=on", "aA")))
        .allMatch(miss -> miss > 2 * hit);
  }

  @Test
  void appendsAndLocksWorkAcrossNodes(@TempDir Path directory) throws IOException {
    completed(
        job("6", "").directory(directory),
        mpi -> {
          try (OpenFile log = mpi.storage().open("log", FileMode.CREATE, FileMode.APPEND);
              OpenFile counter = mpi.storage().open("counter", FileMode.CREATE)) {
            log.write(Buffer.of(("rank " + mpi.world().rank() + "\n").getBytes(UTF_8)));
            while (!counter.tryLock()) {
              mpi.compute(1e-3);
            }
            byte[] count = {0};
            counter.readAt(0, Buffer.of(count));
            count[0]++;
            counter.writeAt(0, Buffer.of(count));
            counter.unlock();
          }
        });
    assertThat(Files.readAllLines(directory.resolve("log")))
        .containsExactlyInAnyOrder("rank 0", "rank 1", "rank 2", "rank 3", "rank 4", "rank 5");
    assertThat(directory.resolve("counter")).hasBinaryContent(new byte[] {6});
  }

  @Test
  void aReadOfWhatAnotherNodeHasNotFlushedGetsAWarning() {
    Function<Boolean, String> run =
        syncs ->
            completed(
                    job("2", ""),
                    mpi -> {
                      OpenFile file = mpi.storage().open("f", FileMode.CREATE);
                      if (mpi.world().rank() == 0) {
                        file.write(Buffer.ofSize(8));
                        if (syncs) {
                          file.sync();
                        }
                      }
                      mpi.world().barrier();
                      file.readAt(0, Buffer.ofSize(8));
                      mpi.world().barrier();
                    })
                .toString();
    assertThat(run.apply(false)).contains("had written to f and not yet flushed");
    assertThat(run.apply(true)).doesNotContain("warning");
  }

  @Test
  void aKilledJobLeavesWhatFefsHadInPlaceOfWhatIsLost(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("f"), "old old old");
    Result result =
        job("1", "")
            .directory(directory)
            .failNode(0, 10)
            .run(
                mpi -> {
                  OpenFile file = mpi.storage().open("f", FileMode.WRITE);
                  file.write(Buffer.of("NEW".getBytes(UTF_8)));
                  file.sync();
                  file.writeAt(8, Buffer.of("lost and more".getBytes(UTF_8)));
                  mpi.compute(20);
                });
    assertThat(result.lostFiles()).containsExactly("f");
    assertThat(directory.resolve("f")).hasContent("NEW old old");
  }

  @Test
  void ranksMayHaveMoreFilesOpenThanTheEmulatorKeeps(@TempDir Path directory) throws IOException {
    completed(
        job("6", "").directory(directory),
        mpi -> {
          String folder = "d" + mpi.world().rank();
          mpi.storage().makeDirectory(folder);
          List<OpenFile> files =
              IntStream.range(0, 800)
                  .mapToObj(i -> mpi.storage().create(folder + "/" + i))
                  .toList();
          mpi.world().barrier();
          mpi.storage().delete(folder + "/0");
          mpi.storage().rename(folder, "moved-" + folder);
          files.forEach(file -> file.write(Buffer.of(new byte[] {7})));
          assertThat(files.getFirst().size()).isOne();
        });
    assertThat(directory.resolve("moved-d5/1")).hasBinaryContent(new byte[] {7});
    assertThat(directory.resolve("moved-d5/0")).doesNotExist();
  }

  @Test
  void aCheckpointSlowsAHaloExchangeAndTheResultSaysByHowMuch() {
    // On each node one rank swaps with its neighbours, while the other writes.
    Function<Integer, Result> run =
        writes ->
            completed(
                job("2x3x8:torus", "").ranksPerNode(2),
                mpi -> {
                  Comm half = mpi.world().split(mpi.world().rank() % 2, 0);
                  if (mpi.world().rank() % 2 == 1) {
                    try (OpenFile file =
                        mpi.storage().open("/local/checkpoint", FileMode.CREATE, FileMode.DIRECT)) {
                      IntStream.range(0, writes).forEach(_ -> file.write(Buffer.ofSize(16 * MIB)));
                    }
                    return;
                  }
                  double start = mpi.wtime();
                  for (int step = 0; step < 12; step++) {
                    for (int stride : List.of(1, 2, 6)) {
                      half.sendrecv(
                          Buffer.ofSize(4 * MIB),
                          (half.rank() + stride) % 48,
                          0,
                          Buffer.ofSize(4 * MIB),
                          (half.rank() + 48 - stride) % 48,
                          0);
                    }
                  }
                  System.out.print(mpi.wtime() - start);
                });
    Result alone = run.apply(0);
    Result beside = run.apply(4);
    double lost = Double.parseDouble(beside.output(0)) - Double.parseDouble(alone.output(0));
    assertThat(lost).isGreaterThan(0.1 * Double.parseDouble(alone.output(0)));
    assertThat(alone.storageDelaySeconds()).isLessThan(lost / 100);
    assertThat(beside.storageDelaySeconds()).isBetween(lost, 48 * lost);
  }

  @Test
  void theSitesLimitsAreNamed(@TempDir Path directory) throws IOException {
    Path machine =
        Files.writeString(
            directory.resolve("m.conf"),
            "storage.limits { nodes-on-a-file = 3, directory-entries = 3 }");
    assertThat(
            completed(
                    job("4", "").machine(machine.toString()),
                    mpi -> {
                      mpi.storage().create("f" + mpi.world().rank());
                      mpi.storage().create("shared");
                      mpi.world().barrier();
                    })
                .toString())
        .contains("shared is open on more than 3 nodes", "has over 3 entries");
    assertThat(job("10001", "perf").run(_ -> {}).toString()).contains("REFUSED", "10000 nodes");
  }
}
