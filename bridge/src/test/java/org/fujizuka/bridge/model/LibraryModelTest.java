package org.fujizuka.bridge.model;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.fujizuka.bridge.model.ModelRig.A64FX;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.bridge.toolchain.TestToolchain;
import org.fujizuka.compute.ProcessShare;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The time of calls of real libraries, which is worked out from their arguments. */
class LibraryModelTest {
  private static final Path ROOT = Path.of(System.getProperty("fujizuka.root"));
  private static final Path LIBRARIES = fetchLibraries();

  private static final ProcessShare NODE = new ProcessShare(48, 4, 1);
  private static final double HERTZ = 2.2e9;
  private static final double PEAK = 32 * HERTZ;

  private static final Path REFERENCE = build("fcc", "algebra.c", "-SSL2");
  private static final Map<String, Double> ALGEBRA = seconds(REFERENCE);

  private static Path fetchLibraries() {
    bash("root=$1; source \"$root/scripts/toolchain.sh\"; need_numerical_libraries", ROOT);
    return ROOT.resolve(".tools/libblas");
  }

  private static void bash(String script, Path... arguments) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    Stream<String> paths = Stream.of(arguments).map(Path::toString);
    String[] words = Stream.concat(Stream.of("-ec", script, "bash"), paths).toArray(String[]::new);
    ModelRig.run(variables, Path.of("bash"), words);
  }

  private static Path build(String wrapper, String source, String... flags) {
    Stream<String> words =
        Stream.of(
            "-Kfast,openmp",
            "-I" + LIBRARIES.resolve("include"),
            "-L" + LIBRARIES.resolve("lib"),
            "-Wl,-rpath," + LIBRARIES.resolve("lib"),
            "libraries/timed.h",
            "libraries/" + source);
    return ModelRig.build(wrapper, Stream.concat(words, Stream.of(flags)).toArray(String[]::new));
  }

  private static Map<String, Double> seconds(Path program, String... arguments) {
    return parse(ModelRig.run(ModelRig.variables(A64FX, 2200, 0, NODE), program, arguments));
  }

  private static Map<String, Double> parse(String output) {
    return output
        .lines()
        .map(line -> line.split(" +"))
        .collect(toMap(words -> words[0], words -> Double.valueOf(words[1])));
  }

  private static double constant(String key) {
    return ModelRig.constant("library." + key);
  }

  private static double cycles(String key, double count) {
    return count * constant(key) / HERTZ;
  }

  /** The manual's formula, for a call on one core whose traffic does not show. */
  private static double call(String kind, double flops, double size) {
    double efficiency = constant(kind + ".efficiency") / (1 + constant(kind + ".half-size") / size);
    return cycles("call-cycles", 1) + flops / (PEAK * efficiency);
  }

  private static void assertTime(
      Map<String, Double> all, String name, double seconds, int percent) {
    assertThat(all.get(name)).as(name).isCloseTo(seconds, withinPercentage(percent));
  }

  @Test
  void blasRunsAtThePublishedRatesOfSsl2() {
    assertTime(ALGEBRA, "dgemm-2000", 16 / 59.0, 1);
    assertTime(ALGEBRA, "cblas-2000", 16 / 59.0, 1);
    assertTime(ALGEBRA, "zgemm-2000", 64 / 59.0, 1);
    assertTime(ALGEBRA, "sgemm-2000", 16 / 118.0, 1);
    assertTime(ALGEBRA, "dsyrk-2000", 8 / 38.0, 1);
    assertTime(ALGEBRA, "dgemm-200", 0.016 / 51, 2);
    assertTime(ALGEBRA, "daxpy-empty", 0.25e-6, 10);
    assertTime(ALGEBRA, "daxpy-l2", 24 * 1e5 / 80e9, 10);
    assertTime(ALGEBRA, "daxpy-memory", 24 * 1e7 / 63e9, 10);
  }

  @Test
  void optionsAndStridesChangeTheWork() {
    assertTime(ALGEBRA, "dtrmm-left", call("triangular", 200 * 100 * 200, 150), 1);
    assertTime(ALGEBRA, "dtrmm-right", call("triangular", 200 * 100 * 100, 120), 1);
    assertTime(ALGEBRA, "daxpy-strided", call("strided", 2 * 50_000, 50_000), 15);
  }

  @Test
  void lapackIsChargedOnceOrElseForTheBlasThatItCalls() {
    double cube = Math.pow(200, 3);
    assertTime(ALGEBRA, "dgesv", call("factorisation", 2 * cube / 3 + 2 * 200 * 200, 200), 1);
    assertTime(ALGEBRA, "dsyev", call("spectrum", 4 * cube / 3, 200), 1);
    assertTime(ALGEBRA, "dsyev-query", cycles("call-cycles", 1), 10);
    assertThat(ALGEBRA.get("dlauum")).isBetween(cube / 3 / PEAK, 20 * cube / 3 / PEAK);
  }

  /** The program also checks that OpenBLAS has started no thread. */
  @Test
  void openBlasTakesTheTimeOfTheReferenceLibrary() {
    Map<String, Double> times = seconds(build("fcc", "algebra.c", "-l:libopenblas.so.0"));
    // The model has no row for this routine, and OpenBLAS's calls no BLAS by name.
    times.remove("dlauum");
    assertThat(ALGEBRA).containsAllEntriesOf(times).hasSize(times.size() + 1);
  }

  @Test
  void theClockAndThePipesSetTheRate() {
    Map<String, Double> slow =
        parse(ModelRig.run(ModelRig.variables(A64FX, 2000, 2, NODE), REFERENCE));
    assertTime(slow, "dgemm-2000", 16 / 59.0 * 2 * 1.1, 1);
  }

  @Test
  void onlyTheThreadedLibraryUsesAllCores() {
    Map<String, Double> threaded = seconds(build("fcc", "algebra.c", "-SSL2BLAMP"));
    assertTime(threaded, "dgemm-7000", 686.0 / (48 * 54), 2);
    assertTime(threaded, "in-team", 5 * 0.016 / 51, 3);
    assertTime(threaded, "daxpy-empty", 0.25e-6, 10);
    assertTime(ALGEBRA, "dgemm-7000", call("product", 686e9, 7000), 1);
  }

  @Test
  void eachModuleKeepsItsOwnBlasAndACountedOneIsNotChargedAgain(@TempDir Path folder) {
    bash(
        """
        cd "$1"
        gcc -shared -fPIC -DANSWER=1 "$2" -o libblas1.so
        "$3" -shared -fPIC -DANSWER=2 "$2" -o libblas2.so
        for n in 1 2; do gcc -shared -fPIC -DMODULE "$2" -L. -lblas$n -Wl,-rpath,"$PWD" -o $n.so; done
        gcc -D_GNU_SOURCE "$2" -ldl -o loader
        """,
        folder,
        ROOT.resolve("bridge/src/test/resources/org/fujizuka/bridge/libraries/modules.c"),
        TestToolchain.SHARED.bin().resolve("fcc"));
    Map<String, Double> times =
        seconds(folder.resolve("loader"), folder + "/1.so", folder + "/2.so");
    assertTime(times, "prebuilt", 16 / 59.0, 1);
    assertThat(times.get("counted")).isLessThan(1e-6);
  }

  @Test
  void fftwIsChargedByItsPlansAndTheCLibraryByItsCalls() {
    Map<String, Double> times =
        seconds(build("fcc", "transforms.c", "-lfftw3_threads", "-lfftw3", "-lfftw3f"));
    double flops = 5 * 4096 * 12;
    for (String name : new String[] {"complex", "square", "other-arrays"}) {
      assertTime(times, name, call("transform", flops, 4096), 1);
    }
    for (String name : new String[] {"real", "cosine", "single"}) {
      assertTime(times, name, call("transform", flops / 2, 4096), 1);
    }
    assertTime(times, "many", call("transform", 3 * flops, 3 * 4096), 1);
    assertTime(times, "guru", call("transform", 3 * flops, 3 * 4096), 1);
    double factor = constant("transform.large-prime-factor");
    assertTime(times, "prime", call("transform", factor * flops, 4096), 1);
    double large = call("transform", 5 * 18 * Math.pow(64, 3), Math.pow(64, 3));
    assertTime(times, "large", large, 1);
    assertTime(times, "four-threads", large / 4, 2);

    double trials = constant("plan.transforms") * call("transform", flops, 4096);
    double estimate = cycles("plan.cycles", 1);
    assertTime(times, "plan-measured", estimate + cycles("plan.measure-cycles", 1) + trials, 1);
    assertTime(times, "plan-again", estimate, 1);

    assertTime(times, "rand", cycles("short-routine-cycles", 4096), 10);
    assertTime(times, "snprintf", cycles("long-routine-cycles", 4096), 2);
    assertTime(times, "qsort", cycles("sort-step-cycles", 4096 * 12), 15);
  }

  @Test
  void fortransRoutinesAreChargedByTheirArrays() {
    Map<String, Double> times = seconds(build("frt", "intrinsics.f90", "-lfftw3"));
    assertTime(times, "random", cycles("random-number-cycles", 100 * 100), 2);
    assertTime(times, "matmul", call("matmul", 2e6, 100), 2);
    assertTime(times, "cshift", cycles("array-element-cycles", 100 * 100), 5);
    assertTime(times, "formatted", cycles("formatted-real-cycles", 100), 2);
    assertTime(times, "transform", call("transform", 5 * 4096 * 12, 4096), 1);
  }
}
