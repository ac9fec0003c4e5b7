package org.fujizuka.actors.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class WideSumTest {
  @Test
  void itCarriesAndBorrowsBeyondALong() {
    WideSum sum = new WideSum();
    BigInteger expected = BigInteger.ZERO;
    long most = Long.MAX_VALUE;
    for (long term :
        new long[] {-1, most, most, most, 7, -most, -most, -most, -most, -most, 0, most}) {
      sum.add(term);
      expected = expected.add(BigInteger.valueOf(term));
      assertThat(sum.value()).isEqualTo(expected);
    }
  }
}
