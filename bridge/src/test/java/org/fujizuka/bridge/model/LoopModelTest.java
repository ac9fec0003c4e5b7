package org.fujizuka.bridge.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.fujizuka.bridge.model.ModelRig.A64FX;
import static org.fujizuka.bridge.model.ModelRig.constant;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.fujizuka.compute.ProcessShare;
import org.fujizuka.config.Machine;
import org.junit.jupiter.api.Test;

/** The time of loops, from the wrappers' flags through the plugin to the model. */
class LoopModelTest {
  private static final ProcessShare ONE_CORE = new ProcessShare(1, 1, 1);
  private static final double HERTZ = 2e9;

  // The sizes in loops.c.
  private static final int CALLS = 100;
  private static final int ELEMENTS = CALLS * 1024;
  private static final int VECTORS = ELEMENTS / 8;
  private static final int MEDIUM = 1 << 16;
  private static final int LARGE = 1 << 22;

  // GCC checks what the plugin has made of each function.
  private static final Path FAST =
      ModelRig.build("fcc", "-Kfast,ocl,openmp_simd", "-fchecking", "model/loops.c");
  private static final Places FUJITSU = new Places(ModelRig.variables(ONE_CORE), FAST, "caches");
  private static final Places GCC = run("mpicc", "-O3", "-mcpu=a64fx");

  private static Places run(String wrapper, String... flags) {
    String[] words =
        Stream.concat(Stream.of(flags), Stream.of("-fchecking", "model/loops.c"))
            .toArray(String[]::new);
    return new Places(ModelRig.variables(ONE_CORE), ModelRig.build(wrapper, words));
  }

  private static void assertCycles(Places places, String function, double cycles, double percent) {
    assertThat(places.of(function).cycles())
        .as(function)
        .isCloseTo(cycles, withinPercentage(percent));
  }

  /** This is the worked example of the manual. */
  @Test
  void aVectorLoopTakesItsBusiestPipeAndTheLatencyThatTheWindowLeaves() {
    double pipe = constant("core.load-cycles") + constant("core.vector-store-cycles");
    double chain =
        constant("latency.vector-load-cycles")
            + constant("latency.float-cycles")
            + constant("latency.store-cycles");
    double instructions = 3 + 3;
    double unhidden =
        Math.hypot(chain, instructions / constant("loop.long-body-operations-per-cycle"))
            * instructions
            / (instructions + constant("loop.window-operations"));
    double entry = constant("loop.entry-cycles") + chain * constant("loop.entry-latency-share");

    assertCycles(GCC, "scale", VECTORS * Math.hypot(pipe, unhidden) + CALLS * entry, 2);
    assertThat(GCC.of("scale").flops()).isEqualTo(ELEMENTS);
  }

  @Test
  void aVectorHoldsEightDoublesOrSixteenSinglesAndTwoDoublesWithoutSve() {
    assertThat(FUJITSU.of("scale").lanes()).isEqualTo(8);
    assertThat(FUJITSU.of("scale_singles").lanes()).isEqualTo(16);
    assertThat(run("mpicc", "-O3").of("scale").lanes()).isEqualTo(2);
  }

  @Test
  void withoutOptimisationTheCounterGoesThroughMemoryInEachIteration() {
    double counter = 1 + constant("latency.store-cycles") + constant("latency.integer-load-cycles");

    assertCycles(run("mpicc"), "scale", ELEMENTS * counter, 5);
  }

  @Test
  void aSumWaitsForEachAdditionUnlessItMayBeReordered() {
    double latency = constant("latency.float-cycles");

    assertCycles(GCC, "total", ELEMENTS * latency, 1);
    assertCycles(FUJITSU, "total", VECTORS * latency / constant("loop.accumulators"), 15);
  }

  @Test
  void aRecurrenceIsNeverVectorised() {
    assertThat(FUJITSU.of("recurrence").lanes()).isOne();
    assertCycles(FUJITSU, "recurrence", ELEMENTS * constant("latency.float-cycles"), 1);
  }

  @Test
  void gccBlocksTheDividerAndCallsTheScalarLibraryWhereKfastEstimatesInline() {
    assertCycles(GCC, "divide", VECTORS * constant("core.vector-divide-cycles"), 2);
    assertCycles(GCC, "exponential", ELEMENTS * constant("call.exp-cycles"), 5);
    assertThat(FUJITSU.of("divide").cycles()).isLessThan(GCC.of("divide").cycles() / 20);
    assertThat(FUJITSU.of("exponential").lanes()).isEqualTo(8);
  }

  @Test
  void aTestThatTheLoopDoesNotChangeCostsOnlyTheSideThatIsTaken() {
    assertCycles(GCC, "switched", GCC.of("scale").cycles(), 2);
  }

  @Test
  void kfastMakesProductsOfASmallWholePower() {
    assertThat(FUJITSU.of("cube").cycles()).isLessThan(2 * FUJITSU.of("scale").cycles());
  }

  @Test
  void librariesCountFromTheirFirstCallToTheEndWhateverTheirFunctionsAreNamed() {
    String source = "model/namesakes.cc";
    Path library = ModelRig.build("FCC", "-Kfast,PIC", "-shared", "-DLIBRARY", source);
    Path module = ModelRig.build("FCC", "-Kfast,PIC", "-shared", "-DMODULE", source);
    Path program = ModelRig.build("FCC", "-Kfast", "-fchecking=2", source, "-Wl," + library);
    Places places = new Places(ModelRig.variables(ONE_CORE), program, module.toString());

    assertThat(places.of("in_module").flops()).isEqualTo(2 * 1000);
    assertThat(places.of("halve").flops()).isEqualTo(2 * 1000);
    assertThat(places.of("logged").flops()).isEqualTo(2 * 10 * 1000);
  }

  @Test
  void threadsThatUpdateOneVariableWaitForEachOther() {
    Path program = ModelRig.build("fcc", "-Kfast,openmp", "model/atomics.c");
    Places places = new Places(ModelRig.variables(new ProcessShare(12, 1, 1)), program);
    double each = 1000 * constant("call.atomic-cycles");

    assertCycles(places, "one_variable", 12 * each, 5);
    assertCycles(places, "own_variables", each, 10);
  }

  @Test
  void fieldsThatAreLoadedAgainAndComplexProductsStillMakeVectorLoops() {
    assertCycles(FUJITSU, "fields", FUJITSU.of("scale").cycles(), 5);
    assertThat(FUJITSU.of("squares").lanes()).isEqualTo(8);
  }

  @Test
  void aGatherIsVectorisedAndAnUpdateThroughAnIndexIsNot() {
    double access = constant("core.load-cycles") + constant("core.vector-store-cycles");

    assertCycles(FUJITSU, "gather", VECTORS * (access + 8 * constant("core.gather-cycles")), 6);
    assertThat(FUJITSU.of("histogram").lanes()).isOne();
  }

  @Test
  void fujitsusCompilerNeedsAPromiseAboutPointersAndGccComparesThem() {
    assertThat(FUJITSU.of("pointers").lanes()).isOne();
    assertThat(FUJITSU.of("promised").lanes()).isEqualTo(8);
    assertThat(FUJITSU.of("commented").lanes()).isOne();
    assertThat(FUJITSU.of("promised_throughout").lanes()).isEqualTo(8);
    assertThat(FUJITSU.of("promised_by_operator").lanes()).isEqualTo(8);
    assertThat(GCC.of("pointers").lanes()).isEqualTo(8);
  }

  @Test
  void kfastMultipliesMatricesAtTheLibrarysRate() {
    double rate =
        32
            * constant("loop.matrix-product-share")
            / (1 + constant("loop.matrix-product-length") / 128);

    assertThat(FUJITSU.of("matrices").flops()).isEqualTo(2 * 128 * 128 * 128);
    assertCycles(FUJITSU, "matrices", 2 * 128 * 128 * 128 / rate, 2);
    assertThat(FUJITSU.of("skinny").cycles()).isGreaterThan(10 * 2 * 2 * 128 * 128 / rate);
  }

  @Test
  void theClockScalesACoreAndTheEcoStateHalvesItsPipes() {
    Places faster = new Places(ModelRig.variables(A64FX, 2200, 0, ONE_CORE), FAST);
    Places saving = new Places(ModelRig.variables(A64FX, 2000, 2, ONE_CORE), FAST);

    assertCycles(faster, "powers", FUJITSU.of("powers").cycles() / 1.1, 0.1);
    assertThat(saving.of("powers").cycles() / FUJITSU.of("powers").cycles()).isBetween(1.4, 2.0);
    assertCycles(saving, "recurrence", FUJITSU.of("recurrence").cycles(), 0.1);
  }

  @Test
  void kHasItsOwnVectorsAndLatencies() {
    var k = Machine.preset("k").processor();
    Places places = new Places(ModelRig.variables(k, 2000, 0, ONE_CORE), FAST);

    assertThat(places.of("scale").lanes()).isEqualTo(2);
    assertCycles(
        places, "recurrence", ELEMENTS * k.model().get("latency.float-cycles").doubleValue(), 1);
  }

  @Test
  void arraysThatFitL2AreLoadedFromThereAndLargerOnesFromMemory() {
    double fromL2 = 24.0 * CALLS * MEDIUM / constant("l2.core-bytes-per-cycle");
    double fromMemory = 24.0 * LARGE / constant("memory.core-bytes-per-second") * HERTZ;

    assertCycles(FUJITSU, "triad_in_l2", fromL2, 10);
    assertThat(FUJITSU.of("triad_in_l2").bytes()).isCloseTo(32L * MEDIUM, withinPercentage(1));
    assertCycles(FUJITSU, "triad_in_memory", fromMemory, 10);
    assertThat(FUJITSU.of("triad_in_memory").bytes()).isCloseTo(32L * LARGE, withinPercentage(2));
  }

  @Test
  void twelveRanksShareTheMemoryOfTheirGroup() {
    Places shared = new Places(ModelRig.variables(new ProcessShare(1, 1, 12)), FAST, "caches");
    double group = A64FX.memoryBytesPerSecond() / A64FX.memoryGroups();
    double seconds =
        24 / (group * constant("memory.read-share")) + 8 / (group * constant("memory.write-share"));

    assertCycles(shared, "triad_in_memory", 12 * LARGE * seconds * HERTZ, 2);
  }

  @Test
  void samplesOfShortLoopsAndCopiesAddUpToAllTheirData() {
    assertThat(FUJITSU.of("short_rows").bytes()).isCloseTo(16L * LARGE, withinPercentage(2));
    assertThat(FUJITSU.of("copy").bytes()).isCloseTo(24L * LARGE, withinPercentage(2));
  }

  @Test
  void missesThatNoPrefetcherForeseesAreWaitedFor() {
    double overlap = constant("memory.overlapped-misses");
    double memory = constant("memory.latency-ns") * 1e-9 * HERTZ;
    double nodes = 1 << 18;

    assertCycles(FUJITSU, "by_columns", 512 * 512 * constant("l2.latency-cycles") / overlap, 10);
    assertCycles(FUJITSU, "scattered", MEDIUM * memory / overlap, 20);
    assertCycles(FUJITSU, "walk", nodes * memory * (1 - constant("l2.bytes") / (256 * nodes)), 15);
  }

  @Test
  void aProgramGivesTheSameTimesWhereverItsDataLiesAndTheSameOutputUncounted() {
    Map<String, String> shifted = ModelRig.variables(ONE_CORE);
    shifted.put("PADDING", "x".repeat(1234));

    assertThat(new Places(shifted, FAST, "caches").output).isEqualTo(FUJITSU.output);
    assertThat(FUJITSU.output).contains(ModelRig.run(Map.of(), FAST, "caches"));
  }

  @Test
  void workAfterALongJumpIsCounted() {
    assertThat(FUJITSU.of("jumps").flops()).isBetween(1000L - 1000 / 7, 1001L);
  }

  @Test
  void fortransArraysAreVectorisedByTheirStridesAndDirectives() {
    Places places = fortran("-Kfast,ocl");

    assertCycles(places, "assumed_shape", FUJITSU.of("scale").cycles(), 10);
    double scattered = 8 * (constant("core.gather-cycles") + constant("core.scatter-cycles"));
    assertCycles(places, "with_gaps", VECTORS * scattered, 5);
    assertCycles(places, "through_pointer", VECTORS * scattered, 5);
    assertThat(places.of("short_sums").cycles())
        .isGreaterThan(3 * places.of("unrolled_sums").cycles());
  }

  @Test
  void kparallelSharesOutAStencilAndLeavesASweepAlone() {
    Places serial = fortran("-Kfast,ocl");
    Places parallel = fortran("-Kfast,parallel");

    assertThat(serial.of("stencil").cycles() / parallel.of("stencil").cycles())
        .isBetween(10.0, 12.0);
    assertCycles(parallel, "sweep", serial.of("sweep").cycles(), 2);
  }

  private static Places fortran(String flags) {
    Path program =
        ModelRig.build(
            "frt",
            flags,
            "-fchecking",
            "-fno-inline",
            "-fno-ipa-cp",
            "-fno-ipa-icf",
            "model/loops.f90");
    return new Places(ModelRig.variables(new ProcessShare(12, 1, 1)), program);
  }
}
