package org.fujizuka.protocol.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.fujizuka.protocol.mpi.CallSite;
import org.junit.jupiter.api.Test;

class CriticalPathTest {
  private static Leg leg(Leg.Kind kind, int line, int rank, long picos) {
    return new Leg(kind, new CallSite("MPI_Recv", "a.c", line), "", rank, Leg.NO_PEER, picos, 1);
  }

  @Test
  void aRanksOwnWorkIsSummedByRankAndMessagesOverAllRanks() {
    CriticalPath path = CriticalPath.EMPTY;
    for (int step = 0; step < 1000; step++) {
      path =
          path.then(leg(Leg.Kind.COMPUTATION, 1, step % 2, 10))
              .then(leg(Leg.Kind.TRANSFER, 1, step, 1));
    }
    assertThat(path.legs()).extracting(Leg::picos).containsExactly(5000L, 1000L, 5000L);
  }

  @Property(seed = "1", tries = 30)
  void aLongPathStaysShortLosesNoTimeAndKeepsItsLongestLeg(
      @ForAll @IntRange(min = 1, max = 400) int lines, @ForAll long seed) {
    Random random = new Random(seed);
    Leg longest = leg(Leg.Kind.COMPUTATION, 1000, 5000, 1_000_000_000);
    CriticalPath path = CriticalPath.EMPTY.then(longest);
    List<Leg> all = new ArrayList<>(List.of(longest));
    Leg.Kind[] kinds = Leg.Kind.values();
    for (int step = 0; step < 3000; step++) {
      all.add(
          leg(
              kinds[random.nextInt(kinds.length)],
              random.nextInt(lines),
              random.nextInt(1000),
              1 + random.nextInt(1000)));
      path = path.then(all.getLast());
    }
    assertThat(path.legs()).hasSizeLessThanOrEqualTo(128).contains(longest);
    assertThat(byKind(path.legs())).isEqualTo(byKind(all));
  }

  private static Map<Leg.Kind, Long> byKind(List<Leg> legs) {
    return legs.stream()
        .collect(Collectors.groupingBy(Leg::kind, Collectors.summingLong(Leg::picos)));
  }
}
