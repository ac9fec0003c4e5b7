package org.fujizuka.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.cluster.Runs.completed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.statistics.Statistics;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.Storage;

/** Random work on files, beside a file system that is a map of arrays. */
class RandomFilesTest {
  private static final int RANKS = 48;
  private static final int SESSIONS = 120;
  private static final int MOST_BYTES = 200_000;
  private static final List<String> LASTING = List.of("", "", "/2ndfs/");
  private static final List<String> ALL = List.of("", "", "/2ndfs/", "/share/", "/local/");

  /** Caches that one file overflows, and disks that fall behind. */
  private static final String TINY =
      """
      storage.limits { node-ssd-bytes = 2113536, least-cache-bytes = 16384 }
      storage.client { request-bytes = 100000, dirty-seconds = 0.001 }
      storage.llio.cn-cache-bytes = 96 KiB
      storage.fefs.disk-bytes-per-second = 2e6
      """;

  private Path directory;

  @BeforeTry
  void makeDirectory() throws IOException {
    directory = Files.createTempDirectory("files");
    Files.writeString(directory.resolve("tiny.conf"), TINY);
  }

  @AfterTry
  void removeDirectory() throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      all.sorted(Comparator.reverseOrder())
          .map(Path::toFile)
          .forEach(file -> assertThat(file.delete()).isTrue());
    }
  }

  /**
   * What every seventh rank works out alike. The rank whose turn it is also does it, and compares.
   */
  private static final class Model {
    final Map<String, byte[]> files = new TreeMap<>(Map.of("a", old()));
    final Random random;
    final List<String> areas;

    Model(long seed, List<String> areas) {
      random = new Random(seed);
      this.areas = areas;
    }

    Model play(Mpi mpi) {
      for (int session = 0; session < SESSIONS; session++) {
        int rank = random.nextInt(6) * 7;
        String area = areas.get(random.nextInt(areas.size()));
        if (mpi == null || mpi.world().rank() % 7 == 0) {
          session(
              mpi != null && mpi.world().rank() == rank ? mpi.storage() : null,
              area,
              area.equals("/local/") ? "@" + rank : "");
        }
        if (mpi != null) {
          mpi.world().barrier();
        }
      }
      return this;
    }

    void session(Storage storage, String area, String node) {
      String path = area + "ab".charAt(random.nextInt(2));
      String other = area + "ab".charAt(random.nextInt(2));
      int kind = files.containsKey(path + node) ? random.nextInt(12) : 2;
      if (storage != null) {
        assertThat(storage.exists(path)).isEqualTo(files.containsKey(path + node));
      }
      if (kind == 0) {
        files.remove(path + node);
        on(storage, each -> each.delete(path));
      } else if (kind == 1) {
        files.put(other + node, files.remove(path + node));
        on(storage, each -> each.rename(path, other));
      } else {
        FileMode mode =
            List.of(
                    FileMode.WRITE,
                    FileMode.WRITE,
                    FileMode.WRITE,
                    FileMode.DIRECT,
                    FileMode.TRUNCATE)
                .get(random.nextInt(5));
        byte[] bytes =
            mode == FileMode.TRUNCATE ? new byte[0] : files.getOrDefault(path + node, new byte[0]);
        try (OpenFile file = storage == null ? null : storage.open(path, FileMode.CREATE, mode)) {
          for (int step = random.nextInt(6); step >= 0; step--) {
            bytes = step(file, bytes);
          }
        }
        files.put(path + node, bytes);
      }
    }

    byte[] step(OpenFile file, byte[] bytes) {
      int offset = random.nextInt(MOST_BYTES);
      byte[] data = new byte[1 + random.nextInt(random.nextBoolean() ? 3_000 : MOST_BYTES)];
      int kind = random.nextInt(12);
      if (kind == 0) {
        on(file, each -> each.truncate(offset));
        return Arrays.copyOf(bytes, offset);
      } else if (kind == 1) {
        on(file, OpenFile::sync);
        return bytes;
      } else if (kind < 7) {
        on(
            file,
            each ->
                assertThat(Arrays.copyOf(data, (int) each.readAt(offset, Buffer.of(data))))
                    .isEqualTo(
                        Arrays.copyOfRange(
                            bytes,
                            Math.min(offset, bytes.length),
                            Math.min(offset + data.length, bytes.length))));
        return bytes;
      }
      boolean real = kind > 7 || areas.equals(LASTING);
      Arrays.fill(data, real ? (byte) (1 + random.nextInt(255)) : 0);
      for (int at = 0; real && at < data.length; at += 61) {
        data[at] = (byte) random.nextInt();
      }
      on(file, each -> each.writeAt(offset, real ? Buffer.of(data) : Buffer.ofSize(data.length)));
      byte[] after = Arrays.copyOf(bytes, Math.max(bytes.length, offset + data.length));
      System.arraycopy(data, 0, after, offset, data.length);
      return after;
    }

    static <T> void on(T real, Consumer<T> action) {
      Optional.ofNullable(real).ifPresent(action);
    }
  }

  private static byte[] old() {
    byte[] bytes = new byte[MOST_BYTES];
    new Random(0).nextBytes(bytes);
    return bytes;
  }

  /** In a directory of its own, which holds one file from before the job. */
  private Scenario job(String name, String llio) throws IOException {
    Path top = Files.createDirectory(directory.resolve(name));
    Files.write(top.resolve("a"), old());
    return Scenario.onNodes("2x3x8:torus")
        .ranks(RANKS)
        .machine(directory.resolve("tiny.conf").toString())
        .directory(top)
        .pjsub("--llio", "localtmp-size=1Mi,sharedtmp-size=1Mi,stripe-size=64Ki," + llio);
  }

  /** The files of the second layer that the host does not have as the model does. */
  private List<String> wrong(String name, Model model) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String path : List.of("/2ndfs/a", "/2ndfs/b", "a", "b")) {
      Path file = Path.of(directory + "/" + name + "/" + path);
      if (!Arrays.equals(
          Files.exists(file) ? Files.readAllBytes(file) : null, model.files.get(path))) {
        paths.add(path);
      }
    }
    return paths;
  }

  private static String onOrOff(String name, boolean on) {
    return name + (on ? "=on," : "=off,");
  }

  @Property(seed = "1", tries = 16)
  void noByteIsLostOrMisplaced(
      @ForAll long seed,
      @ForAll boolean async,
      @ForAll boolean nodeCache,
      @ForAll boolean sioCache,
      @ForAll @IntRange(min = 1, max = 3) int stripes)
      throws IOException {
    completed(
        job(
            "job",
            onOrOff("async-close", async)
                + onOrOff("cn-read-cache", nodeCache)
                + onOrOff("sio-read-cache", sioCache)
                + "stripe-count="
                + stripes),
        mpi -> new Model(seed, ALL).play(mpi));
    assertThat(wrong("job", new Model(seed, ALL).play(null))).isEmpty();
  }

  @Property(seed = "2", tries = 8)
  void aFailureLosesExactlyTheFilesThatItLists(
      @ForAll long seed, @ForAll @IntRange(min = 0, max = 60) int milliseconds) throws IOException {
    Program program =
        mpi -> {
          new Model(seed, LASTING).play(mpi);
          System.out.print(mpi.wtime());
          mpi.compute(100);
        };
    double done = Double.parseDouble(completed(job("whole", "async-close=on"), program).output(0));
    Result result =
        job("failing", "async-close=on")
            .failNode(5, done + 1e-4 + milliseconds * 1e-3)
            .run(program);
    assertThat(result.outcome()).isEqualTo(Outcome.NODE_FAILURE);
    assertThat(result.lostFiles()).isEqualTo(wrong("failing", new Model(seed, LASTING).play(null)));
    Statistics.label("files lost")
        .collect(!result.lostFiles().isEmpty())
        .coverage(
            seen -> {
              seen.check(true).count(count -> count > 0);
              seen.check(false).count(count -> count > 0);
            });
  }

  @Property(seed = "3", tries = 2)
  void theResultIsTheSameOnAnyPartitions(@ForAll long seed) throws IOException {
    Set<String> results = new HashSet<>();
    for (int partitions : List.of(1, 2, 4)) {
      Result result =
          completed(
              job("job" + partitions, "async-close=on,perf")
                  .partitions(partitions)
                  .threads(Math.min(2, partitions)),
              mpi -> new Model(seed, ALL).play(mpi));
      results.add(result + result.digest() + result.events() + result.llioPerf());
    }
    assertThat(results).hasSize(1);
  }
}
