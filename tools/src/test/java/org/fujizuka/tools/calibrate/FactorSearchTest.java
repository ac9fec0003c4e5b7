package org.fujizuka.tools.calibrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.profile.RegionTime;
import org.fujizuka.protocol.profile.Spread;
import org.fujizuka.protocol.profile.WorkDone;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.submission.TimeFactors;
import org.junit.jupiter.api.Test;

class FactorSearchTest {
  private static Spread seconds(double seconds) {
    return Spread.of(0, Picos.ofSeconds(seconds));
  }

  private static RegionTime region(String name, int number, double seconds, boolean threaded) {
    return new RegionTime(
        new RegionTime.Name(name, number),
        1,
        1,
        seconds(seconds),
        WorkDone.NONE,
        false,
        false,
        threaded);
  }

  /**
   * A job of 20 s computes for 4 s outside the solver. The solver's 10 s are 5 s of its own
   * computation, 2 s of MPI, and the kernel's 3 s.
   */
  private static CodeProfile run() {
    CodeProfile code = new CodeProfile();
    code.add(
        new Profile(
            1,
            seconds(12),
            WorkDone.NONE,
            BigInteger.ZERO,
            BigInteger.ZERO,
            List.of(),
            List.of(
                region("solver", 1, 10, false),
                region("kernel", 1, 3, false),
                region("step", 1, 1, false),
                region("step", 2, 1, false),
                region("team", 0, 1, true)),
            List.of(
                new Profile.Scaled("", "", seconds(4)),
                new Profile.Scaled("solver", "", seconds(5)),
                new Profile.Scaled("kernel", "solver", seconds(3))),
            List.of()),
        1);
    return code;
  }

  private static Map<String, Double> factors(Map<String, Double> measured) {
    FactorSearch search = new FactorSearch(measured, TimeFactors.NONE);
    search.improve(20, run());
    return search.factors().byRegion();
  }

  @Test
  void whatAnInnerRegionGainsIsNotAskedOfTheOuterOnes() {
    // The kernel gains 3 s, the solver 1 s more, and the rest must lose 2 s.
    assertThat(factors(Map.of("kernel", 6.0, "solver", 14.0, "", 22.0)))
        .isEqualTo(Map.of("kernel", 2.0, "solver", 1.2, "", 0.5));
    assertThat(factors(Map.of("kernel", 6.0, "", 27.0))).isEqualTo(Map.of("kernel", 2.0, "", 2.0));
  }

  @Test
  void aTimeIsReproducedWithinHalfAPercent() {
    assertThat(
            new FactorSearch(Map.of("solver 1", 10.04), TimeFactors.NONE).isReproduced(20, run()))
        .isTrue();
    assertThat(
            new FactorSearch(Map.of("solver 1", 10.06), TimeFactors.NONE).isReproduced(20, run()))
        .isFalse();
  }

  @Test
  void whatCannotBeCalibratedIsNamed() {
    Map<Map<String, Double>, String> reasons =
        Map.of(
            Map.of("solver", 4.0), "5 s of it are start-up, communication, I/O or regions",
            Map.of("kernel", 4000.0), "the model has 3 s of computation there",
            Map.of("solve", 1.0),
                "the job has no region 'solve'. Name one of 'solver 1', 'kernel 1'",
            Map.of("step", 1.0), "has several numbers. Name one of 'step 1', 'step 2'",
            Map.of("solver", 9.0, "solver 1", 8.0), "has two measured times",
            Map.of("team", 1.0), "is marked by threads");
    reasons.forEach(
        (measured, reason) ->
            assertThatIllegalArgumentException()
                .isThrownBy(() -> factors(measured))
                .withMessageContaining(reason));
  }
}
