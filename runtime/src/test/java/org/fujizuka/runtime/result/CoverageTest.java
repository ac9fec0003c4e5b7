package org.fujizuka.runtime.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class CoverageTest {
  @Property(seed = "1", tries = 200)
  void anInstantCountsOnceHoweverManyStretchesHaveIt(
      @ForAll @Size(max = 20) List<@IntRange(max = 9999) Integer> stretches) {
    Coverage coverage = new Coverage();
    BitSet instants = new BitSet();
    for (int stretch : stretches) {
      int from = stretch / 50;
      coverage.add(from, from + stretch % 50);
      instants.set(from, from + stretch % 50);
    }
    assertThat(coverage.picos()).isEqualTo(instants.cardinality());
  }
}
