package org.fujizuka.runtime.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.List;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.profile.PlaceTime;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.profile.Spread;
import org.fujizuka.protocol.profile.WorkDone;
import org.junit.jupiter.api.Test;

class CodeProfileTest {
  private static Spread seconds(int rank, double seconds) {
    return Spread.of(rank, Picos.ofSeconds(seconds));
  }

  private static PlaceTime place(Place.Kind kind, String name, Spread main, double coreSeconds) {
    return new PlaceTime(
        new Place(kind, name, "", 0, 1),
        PlaceTime.Limit.LATENCY,
        main,
        main,
        WorkDone.of(Picos.ofSeconds(coreSeconds), 0, 0));
  }

  private static PlaceTime uneven(String name, double mainSeconds, double busiestSeconds) {
    return new PlaceTime(
        new Place(Place.Kind.FUNCTION, name, "", 0, 1),
        PlaceTime.Limit.LATENCY,
        seconds(0, mainSeconds),
        seconds(0, busiestSeconds),
        WorkDone.NONE);
  }

  private static Profile profile(
      Spread clock, List<Profile.Uncounted> uncounted, PlaceTime... places) {
    return new Profile(
        1,
        clock,
        WorkDone.NONE,
        BigInteger.ZERO,
        BigInteger.ZERO,
        List.of(places),
        List.of(),
        List.of(),
        uncounted);
  }

  @Test
  void theWaitForThreadsGoesToWhereTheyHaveTakenLongerThanTheMainThread() {
    CodeProfile code = new CodeProfile();
    code.add(
        profile(
            seconds(0, 10),
            List.of(),
            place(Place.Kind.FUNCTION, "main", seconds(0, 2), 2),
            place(Place.Kind.WAITING_FOR_THREADS, "waiting", seconds(0, 7), 7),
            uneven("small", 0, 3),
            uneven("large", 1, 4)),
        1);
    assertThat(code.functions())
        .extracting(row -> row.place().function())
        .containsExactly("large", "small", "main", "waiting");
    assertThat(code.functions().stream().mapToDouble(code.shares()).toArray())
        .containsExactly(new double[] {0.4, 0.3, 0.2, 0.1}, within(1e-12));
    assertThat(code.waitingShare()).isCloseTo(0.7, within(1e-12));
  }

  @Test
  void launchesAddUpTheirMeansAndTheirSlowestRanks() {
    CodeProfile code = new CodeProfile();
    for (Spread time :
        List.of(seconds(0, 1).and(seconds(1, 5)), seconds(0, 2).and(seconds(1, 0)))) {
      code.add(profile(time, List.of(), place(Place.Kind.FUNCTION, "f", time, 0)), 2);
    }
    Timing timing = code.functions().getFirst().timing();
    assertThat(List.of(timing.seconds(), timing.slowestSeconds()))
        .containsExactly(3.0 + 1, 5.0 + 2);
    assertThat(timing.slowestRank()).isEqualTo(1);
  }

  @Test
  void uncountedCodeGetsAWarningFromATenthOfAllComputation() {
    CodeProfile code = new CodeProfile();
    Profile.Uncounted library = new Profile.Uncounted("libz.so.1", seconds(0, 2));
    code.add(profile(seconds(0, 20), List.of()), 2);
    code.addUncounted(profile(Spread.NONE, List.of(library)), 2);
    assertThat(code.uncountedShare()).isEqualTo(1 / 11.0);
    assertThat(code.warnings()).isEmpty();
    code.addUncounted(profile(Spread.NONE, List.of(library)), 2);
    assertThat(code.warnings()).singleElement().asString().contains("did not build: 'libz.so.1'.");
  }
}
