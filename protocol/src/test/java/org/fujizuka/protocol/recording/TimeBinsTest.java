package org.fujizuka.protocol.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeBinsTest {
  private static List<Long> row(TimeBins bins, int row) {
    return IntStream.range(0, bins.count()).mapToObj(bin -> bins.nanos(row, bin)).toList();
  }

  @Test
  void aLaterTimeWidensTheBinsOfEveryRow() {
    TimeBins bins = new TimeBins(4);
    bins.add(0, 1_000, 7_000);
    assertThat(row(bins, 0)).containsExactly(1L, 2L, 2L, 1L);
    bins.add(2, 10_000, 15_000);
    assertThat(bins.widthNs()).isEqualTo(4);
    assertThat(row(bins, 0)).containsExactly(3L, 3L, 0L, 0L);
    assertThat(row(bins, 2)).containsExactly(0L, 0L, 2L, 3L);
    bins.add(1, 0, 1_000_000_000);
    assertThat(row(bins, 0)).containsExactly(6L, 0L, 0L, 0L);
    assertThat(bins.sum(1)).isEqualTo(1_000_000);
    assertThat(bins.sum(99)).isZero();
  }
}
