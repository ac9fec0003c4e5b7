package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Program;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Workers;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.MpiFile;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.Window;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One run after another on the same three workers. */
class ClusterTest extends InWorkspace {
  private static final RunningWorkers WORKERS = new RunningWorkers();
  private static final Scenario JOB = Scenario.onNodes("6x6x4:torus");
  private static final int RANKS = 144;

  @BeforeAll
  static void startWorkers(@TempDir Path directory) throws Exception {
    WORKERS.start(directory, 3);
  }

  @AfterAll
  static void stopWorkers() {
    WORKERS.stop();
  }

  private static Workers workers(int count) {
    return Workers.at("localhost:" + WORKERS.get(2).port(), count);
  }

  /**
   * Each rank swaps real data with the one opposite on X, along which workers are cut, and two swap
   * many frames' worth.
   */
  private static Program swap(long seed) {
    return mpi -> {
      Comm world = mpi.world();
      int opposite = world.rank() + (world.rank() % 6 < 3 ? 3 : -3);
      for (int count :
          new int[] {1, 300, Math.min(world.rank(), opposite) == 0 ? 1_000_000 : 20_000}) {
        long[] got = new long[count];
        world.sendrecv(
            Buffer.of(new Random(seed + world.rank()).longs(count).toArray()),
            opposite,
            0,
            Buffer.of(got),
            opposite,
            0);
        System.out.println(
            Arrays.equals(got, new Random(seed + opposite).longs(count).toArray())
                + " 富岳 "
                + mpi.wtime());
      }
    };
  }

  private static List<Object> all(Result result) {
    return List.of(
        result.toString(),
        result.digest(),
        result.events(),
        IntStream.range(0, RANKS)
            .mapToObj(rank -> result.output(rank) + result.errorOutput(rank))
            .toList());
  }

  @ParameterizedTest
  @CsvSource({"2, 1, 2", "3, 1, 3", "3, 2, 7", "1, 2, 2", "3, 1, 2"})
  void workersGiveTheResultOfOneJvm(int count, int threads, int partitions) {
    Result alone = JOB.run(swap(7));
    assertThat(alone.output(0).lines()).hasSize(3).allMatch(line -> line.startsWith("true"));
    assertThat(
            all(JOB.workers(workers(count)).threads(threads).partitions(partitions).run(swap(7))))
        .isEqualTo(all(alone));
  }

  @Test
  void collectivesGatesWindowsAndStatisticsGiveTheResultOfOneJvm() {
    Program program =
        mpi -> {
          Comm world = mpi.world();
          Comm shuffled = world.split(world.rank() % 2, new Random(world.rank()).nextInt());
          for (int count : new int[] {1, 4, 40_000}) {
            double[] data = new Random(world.rank()).doubles(count).toArray();
            world.allreduce(Buffer.IN_PLACE, Buffer.of(data), Op.SUM);
            shuffled.ibcast(Buffer.of(data), 5).await();
            System.out.println(shuffled.rank() + " " + Arrays.hashCode(data));
          }
          world.alltoall(Buffer.IN_PLACE, Buffer.ofSize(RANKS * 200));
          Window window = shuffled.createWindow(Buffer.of(new int[1]));
          window.fence();
          window.accumulate(Buffer.of(new int[] {1}), 0, 0, Op.SUM);
          window.free();
        };
    Scenario job = JOB.mca("mpi_print_stats", "1");
    Result alone = job.run(program);
    assertThat(alone.toString()).startsWith("COMPLETED").contains("missed the barrier gates");
    assertThat(all(job.workers(workers(3)).partitions(5).run(program))).isEqualTo(all(alone));
  }

  @Test
  void aHangAFailureAndTheElapseLimitEndAlike() {
    Map<Outcome, Program> programs =
        Map.of(
            Outcome.DEADLOCK,
                mpi -> mpi.world().send(Buffer.ofSize(100_000), RANKS - 1 - mpi.world().rank(), 0),
            Outcome.FAILED,
                mpi -> {
                  assert mpi.world().rank() != 100;
                },
            Outcome.ELAPSE_LIMIT, mpi -> mpi.compute(1e9));
    programs.forEach(
        (outcome, program) -> {
          Result there = JOB.workers(workers(3)).run(program);
          assertThat(there.outcome()).isEqualTo(outcome);
          assertThat(all(there)).isEqualTo(all(JOB.run(program)));
        });
  }

  private static Map<String, Double> scrapeAll() throws IOException {
    Map<String, Double> sums = new TreeMap<>();
    for (RunningWorkers.Member member : WORKERS.members) {
      member.scrape().forEach((series, value) -> sums.merge(series, value, Double::sum));
    }
    return sums;
  }

  @Test
  void theMetricsOfTwoScenariosAddUp() throws IOException {
    Map<String, Double> before = scrapeAll();
    Result first = JOB.workers(workers(3)).run(swap(1));
    Result second =
        JOB.ranksPerNode(2).workers(workers(3)).runBuiltin("patterns", "halo", "2", "8");
    Map<String, Double> after = scrapeAll();
    Map<String, Double> gained = new TreeMap<>(after);
    gained.replaceAll((series, value) -> value - before.get(series));

    assertThat(gained.get("fujizuka_events_total"))
        .isEqualTo((double) (first.events() + second.events()));
    List<Double> messages =
        Stream.of("connection", "eager", "rendezvous_control", "rendezvous_data")
            .map(protocol -> gained.get("fujizuka_messages_total{protocol=\"" + protocol + "\"}"))
            .toList();
    assertThat(messages.stream().mapToDouble(Double::doubleValue).sum())
        .isEqualTo((double) (first.messages() + second.messages()));
    assertThat(messages.subList(2, 4)).containsExactly(3.0 * 2 * RANKS, 2.0 * RANKS);
    assertThat(gained.get("fujizuka_network_bytes_total"))
        .isCloseTo(8 * (2e6 + (RANKS - 2) * 20_000 + RANKS * 301), withinPercentage(2));
    assertThat(gained.get("fujizuka_exchange_bytes_total")).isGreaterThan(16e6);
    assertThat(gained.get("fujizuka_windows_total"))
        .isBetween(300.0, 3.0 * (first.events() + second.events()));
    // Each of the three has two neighbours. A step's first round only takes the sums.
    assertThat(gained.get("fujizuka_exchange_messages_total"))
        .isBetween(
            2 * gained.get("fujizuka_windows_total"),
            2 * gained.get("fujizuka_windows_total") + 100);
    assertThat(gained.get("fujizuka_barrier_wait_seconds_total")).isPositive();
    assertThat(after.get("fujizuka_virtual_time_seconds") / 3)
        .isCloseTo(second.seconds(), within(11e-6));
    assertThat(after)
        .containsEntry("fujizuka_actors{kind=\"node\"}", 1.0 * RANKS)
        .containsEntry("fujizuka_actors{kind=\"rank\"}", 2.0 * RANKS);
    assertThat(after.keySet())
        .filteredOn(series -> series.startsWith("fujizuka_"))
        .allMatch(series -> series.matches("\\w+(\\{(kind|protocol)=\"[a-z_]+\"})?"));

    Set<String> plotted = new TreeSet<>();
    for (JsonNode query :
        new ObjectMapper()
            .readTree(Workspace.ROOT.resolve("deploy/dashboard.json").toFile())
            .findValues("expr")) {
      Pattern.compile("(fujizuka|jvm)_\\w+")
          .matcher(query.asText())
          .results()
          .forEach(name -> plotted.add(name.group()));
    }
    Set<String> served =
        after.keySet().stream()
            .map(series -> series.replaceFirst("\\{.*", ""))
            .collect(Collectors.toSet());
    assertThat(plotted)
        .isSubsetOf(served)
        .containsAll(served.stream().filter(name -> name.startsWith("fujizuka_")).toList());
  }

  @Test
  void whatAProgramCapturesMustTravelAndDoesNotComeBack() {
    int[] marks = new int[RANKS];
    assertThat(JOB.workers(workers(2)).run(mpi -> marks[mpi.world().rank()] = 1).findings())
        .singleElement()
        .asString()
        .contains("its own copy");
    Object unsendable = new Object();
    Result refused = JOB.workers(workers(2)).run(_ -> System.out.println(unsendable));
    assertThat(refused.outcome()).isEqualTo(Outcome.REFUSED);
    assertThat(refused.toString()).contains("holds a java.lang.Object");
  }

  @Test
  void aWorkerWhoseHeapRunsOutSaysSoAndServesOn() {
    assertThatThrownBy(
            () ->
                JOB.workers(workers(3).retries(1))
                    .run(
                        mpi ->
                            System.out.print(
                                new long[mpi.world().rank() == 0 ? 1 << 28 : 1].length)))
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("ran out of its");
    assertThat(JOB.workers(workers(3)).run(_ -> {}).outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(
            Scenario.onNodes("48x69x48")
                .ranksPerNode(4)
                .workers(workers(3))
                .run(_ -> {})
                .toString())
        .contains("REFUSED", "on one of 3 workers");
  }

  @Test
  void twoSubmittersTakeTurns() {
    Supplier<Result> run = () -> JOB.workers(workers(2)).run(swap(2));
    CompletableFuture<Result> other = CompletableFuture.supplyAsync(run);
    assertThat(all(run.get())).isEqualTo(all(other.join()));
    assertThatThrownBy(
            () -> JOB.workers(workers(4).waitAtMost(Duration.ofSeconds(12))).run(_ -> {}))
        .hasMessageContaining("of the 4 workers needed are free, and 3 answer");
  }

  @Test
  void aScriptsClassesResourcesAndOutputCrossOver() throws Exception {
    here.write("lib/word.txt", "袖");
    here.program(
        "Talk",
        "record Line(int number) {}",
        """
        String word = new String(Talk.class.getResourceAsStream("word.txt").readAllBytes(), "UTF-8");
        for (int i = 0; i < (world.rank() == 23 ? 20_000 : 1); i++) System.out.println(word + new Line(i) + System.getenv("PLE_RANK_ON_NODE") + System.getenv("WHO"));
        """);
    here.write("slow.conf", "network.hop-ns = 150");
    String script =
        "#PJM -L node=4x3x2:torus -S\n"
            + "WHO=me mpiexec java -cp lib Talk.java\n"
            + "mpiexec -mca common_tofu_fastmode_threshold 0 builtin:patterns halo 2 9000\n";
    Workspace.Run alone = here.script(script, "--machine", "slow.conf").exits(0);
    Workspace.Run there =
        here.script(
                script,
                "--machine",
                "slow.conf",
                "--cluster",
                WORKERS.get(0).address(),
                "--workers",
                "2")
            .exits(0);
    assertThat(there.json()).isEqualTo(alone.json());
    assertThat(here.read("output.2/0/1/stdout.1.23"))
        .endsWith("袖Line[number=19999]0me\n")
        .isEqualTo(here.read("output.1/0/1/stdout.1.23"));
    assertThat(here.read("job.sh.2.stats").lines().skip(3).toList())
        .isEqualTo(here.read("job.sh.1.stats").lines().skip(3).toList());
  }

  @Test
  void localWorkersComeAndGoByThemselves() throws Exception {
    String script = "#PJM -L node=4x3x2:torus\nmpiexec builtin:patterns halo 2 9000\n";
    assertThat(here.script(script, "--local-workers", "2").exits(0).json())
        .isEqualTo(here.script(script).json());
    assertThat(here.processes()).isEmpty();
    // A training job that fails leaves its cache empty, and every start slow.
    assertThat(Workspace.ROOT.resolve(".build/cluster.aot")).isNotEmptyFile();
    assertThat(Workspace.ROOT.resolve(".build/fujizuka.aot")).isNotEmptyFile();
  }

  @Test
  void filesGiveTheResultOfOneJvm(@TempDir Path directory) throws IOException {
    Program program =
        mpi -> {
          int[] got = {0};
          try (OpenFile input = mpi.storage().open("input");
              MpiFile all = mpi.world().openFile("all", FileMode.CREATE, FileMode.TRUNCATE)) {
            input.readAt(4L * mpi.world().rank(), Buffer.of(got));
            all.writeAtAll(4L * (RANKS - 1 - mpi.world().rank()), Buffer.of(got));
          }
        };
    byte[] input = new byte[4 * RANKS];
    new Random(1).nextBytes(input);
    List<List<Object>> results = new ArrayList<>();
    for (Scenario job : List.of(JOB, JOB.workers(workers(3)))) {
      Path top = Files.createDirectory(directory.resolve("job" + results.size()));
      Files.write(top.resolve("input"), input);
      results.add(all(job.directory(top).pjsub("--llio", "async-close=on").run(program)));
      assertThat(Files.readAllBytes(top.resolve("all"))).endsWith(Arrays.copyOf(input, 4));
    }
    assertThat(results.getLast()).isEqualTo(results.getFirst());
  }

  @Test
  void aHybridProgramHasOneResultAloneBesideLoadAndOnTwoWorkers() throws Exception {
    here.fujizuka(
            "mpifccpx",
            "-Kfast,openmp",
            "-o",
            "hybrid",
            WithNativePrograms.SOURCES.resolve("hybrid.c").toString())
        .exits(0);
    here.write(
        "job.sh",
        "#PJM -L node=2x3x4:torus\n"
            + "OMP_NUM_THREADS=5 mpiexec -n 14 ./hybrid; cat output.$PJM_JOBID/0/1/stdout.*\n");
    Workspace.Run alone = here.run("job.sh").exits(0);
    assertThat(here.read("job.sh.1.out")).hasLineCount(14 * 6).doesNotContain("\n0.");
    Process load = new ProcessBuilder("timeout", "240", "sha256sum", "/dev/zero").start();
    try {
      assertThat(here.run("job.sh", "--threads", "2", "--partitions", "2").exits(0).json())
          .isEqualTo(alone.json());
    } finally {
      load.destroy();
    }
    assertThat(
            here.run("job.sh", "--cluster", WORKERS.get(0).address(), "--workers", "2")
                .exits(0)
                .json())
        .isEqualTo(alone.json());
    assertThat(List.of(here.read("job.sh.2.out"), here.read("job.sh.3.out")))
        .containsOnly(here.read("job.sh.1.out"));
  }

  @Test
  void nativeRanksRunOnWorkersThatLackTheProgramAndItsFiles() throws Exception {
    here.fujizuka(
            "mpifrt", "-o", "units", WithNativePrograms.SOURCES.resolve("units.f90").toString())
        .exits(0);
    here.write("site/input", "200\n");
    here.write("in", "30\n");
    // On a worker this path leads to the worker's own directory.
    here.write(
        "job.sh",
        """
        #PJM -L node=2x3x4:torus --llio localtmp-size=1Gi
        mpiexec -stdin in /proc/self/cwd/units; cat result.23; rm result.*
        """);
    Workspace.Run alone = here.run("job.sh", "--mount", "/vol0004/group=site").exits(0);
    Workspace.Run spread =
        here.run(
                "job.sh",
                "--mount",
                "/vol0004/group=site",
                "--cluster",
                WORKERS.get(0).address(),
                "--workers",
                "2")
            .exits(0);
    assertThat(spread.json()).isEqualTo(alone.json());
    assertThat(here.read("job.sh.2.out") + here.read("output.2/0/1/stdout.1.23"))
        .isEqualTo("253\nback 253\n");
    assertThat(WORKERS.members).allMatch(worker -> worker.process().children().findAny().isEmpty());
  }
}
