package org.fujizuka.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.fujizuka.protocol.storage.Piece;

class ExtentsTest {
  private static BitSet bits(List<Piece> pieces) {
    BitSet bits = new BitSet();
    pieces.forEach(piece -> bits.set((int) piece.offset(), (int) piece.end()));
    return bits;
  }

  @Property(seed = "1", tries = 100)
  void itHoldsWhatASetOfBitsHoldsInTheFewestRanges(@ForAll long seed) {
    Random random = new Random(seed);
    Extents extents = new Extents();
    BitSet held = new BitSet();
    for (int step = 0; step < 40; step++) {
      int from = random.nextInt(60);
      int to = from + random.nextInt(12);
      boolean puts = random.nextInt(3) > 0;
      held.set(from, to, puts);
      if (puts) {
        extents.put(Piece.between(from, to));
      } else {
        extents.remove(from, to);
      }
      assertThat(bits(extents.all())).isEqualTo(held);
      assertThat(extents.bytes()).isEqualTo(held.cardinality());
      assertThat(extents.all()).allMatch(piece -> !held.get((int) piece.end()));
      assertThat(Piece.bytes(extents.within(20, 40))).isEqualTo(held.get(20, 40).cardinality());
      assertThat(Piece.bytes(extents.gaps(20, 40))).isEqualTo(20 - held.get(20, 40).cardinality());
    }
  }
}
