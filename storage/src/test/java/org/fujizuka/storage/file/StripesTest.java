package org.fujizuka.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.protocol.storage.FileId;
import org.junit.jupiter.api.Test;

class StripesTest {
  /** Stripes of 100 bytes on 3 of the 4 SIOs of 64 nodes. */
  private final Stripes stripes =
      new Stripes(new Llio(0, 0, 0, 0, 0, true, true, true, false, 3, 100, false, 1024), 4, 64);

  private final FileId file = stripes.identify(Area.SHARED, 1, 2);

  @Test
  void aFileGoesRoundItsSiosFromTheFirst() {
    assertThat(IntStream.of(0, 99, 100, 200, 300).map(offset -> stripes.sioAt(file, offset)))
        .containsExactly(2, 2, 3, 0, 2);
    assertThat(stripes.siosOf(file, 150, 250)).containsExactly(3, 0);
  }

  @Test
  void theLastRoundFillsTheFirstStripesFirst() {
    assertThat(IntStream.range(0, 3).mapToLong(stripe -> stripes.bytesIn(file, stripe, 750)))
        .containsExactly(300L, 250L, 200L);
  }

  @Test
  void aNodesOwnFileHasOneStripeAndEachSioAnEqualPartOfAnArea() {
    assertThat(stripes.bytesIn(stripes.identify(Area.LOCAL, 1, 2), 0, 750)).isEqualTo(750);
    assertThat(stripes.perSio(10)).isEqualTo(160);
  }
}
