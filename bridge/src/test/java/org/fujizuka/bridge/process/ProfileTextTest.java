package org.fujizuka.bridge.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.fujizuka.protocol.profile.Place;
import org.fujizuka.protocol.profile.PlaceTime;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.profile.Spread;
import org.fujizuka.protocol.profile.WorkDone;
import org.junit.jupiter.api.Test;

class ProfileTextTest {
  private static Profile parse(int rank, String text) {
    return ProfileText.parse(text.replace('|', '\t').getBytes(UTF_8), rank);
  }

  private static Profile ofLoop(int rank, long picos, int limit) {
    return parse(
        rank,
        "process|%d|0|0|0|0|0||\nplace|1|0|12|8|%d|%1$d|%1$d|400|70|90|f|a.c\n"
            .formatted(picos, limit));
  }

  @Test
  void ranksMergeInAnyOrderAndTheLowestOfTheSlowestNamesTheLimit() {
    Profile first = ofLoop(0, 100, 0);
    Profile second = ofLoop(1, 300, 3);
    Profile third = ofLoop(2, 300, 1);
    Profile all = first.and(second).and(third);
    assertThat(third.and(first.and(second))).isEqualTo(all);
    assertThat(third.and(first).and(second)).isEqualTo(all);
    Spread time = new Spread(BigInteger.valueOf(700), 300, 1);
    assertThat(all.processes()).isEqualTo(3);
    assertThat(all.places())
        .containsExactly(
            new PlaceTime(
                new Place(Place.Kind.LOOP, "f", "a.c", 12, 8),
                PlaceTime.Limit.MEMORY,
                time,
                time,
                WorkDone.of(1200, 210, 270)));
  }

  @Test
  void aNameCannotSteerATerminal() {
    assertThat(
            parse(0, "region|1|1|5|0|0|0|0|0|é\u009b2J\u007f|\n")
                .regions()
                .getFirst()
                .name()
                .text())
        .isEqualTo("é?2J?");
  }

  @Test
  void aDamagedProfileIsLeftOut() {
    assertThat(List.of("place|1|0", "process|x", "what|1", "place|1|9|1|1|1|1|1|1|1|1|f|a"))
        .allSatisfy(
            text -> assertThat(parse(0, "process|1|0|0|0|0|0||\n" + text)).isEqualTo(Profile.NONE));
  }
}
