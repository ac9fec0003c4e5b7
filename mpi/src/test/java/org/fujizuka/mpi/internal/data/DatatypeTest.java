package org.fujizuka.mpi.internal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.Op;
import org.junit.jupiter.api.Test;

class DatatypeTest {
  private static int[] packed(int length, int count, Datatype type) {
    Buffer numbered = Buffer.of(IntStream.range(0, length).toArray()).as(count, type);
    int[] result = new int[(int) (numbered.bytes() / Integer.BYTES)];
    Packing.copy(numbered, Buffer.of(result));
    return result;
  }

  @Test
  void aVectorsExtentEndsWithItsLastBlock() {
    Datatype vector = Datatype.vector(3, 2, 5, Datatype.INT);

    assertThat(vector.size()).isEqualTo(3 * 2 * Integer.BYTES);
    assertThat(vector.extent()).isEqualTo((2 * 5 + 2) * Integer.BYTES);
    assertThat(packed(24, 2, vector)).containsExactly(0, 1, 5, 6, 10, 11, 12, 13, 17, 18, 22, 23);
  }

  @Test
  void aStructIsPaddedAsInCUnlessItIsResized() {
    Datatype struct =
        Datatype.struct(new int[] {1, 1}, new long[] {0, 8}, Datatype.DOUBLE, Datatype.BYTE);

    assertThat(struct.size()).isEqualTo(8 + 1);
    assertThat(struct.extent()).isEqualTo(2 * 8);
    assertThat(Datatype.contiguous(3, Datatype.resized(struct, 0, 9)).extent()).isEqualTo(3 * 9);
  }

  @Test
  void aSubarrayPicksItsRowsAndHasTheWholeArraysExtent() {
    Datatype inner =
        Datatype.subarray(new int[] {4, 10}, new int[] {2, 3}, new int[] {1, 5}, Datatype.INT);

    assertThat(inner.extent()).isEqualTo(4 * 10 * Integer.BYTES);
    assertThat(packed(40, 1, inner)).containsExactly(15, 16, 17, 25, 26, 27);
  }

  @Test
  void anIndexedTypeSendsItsBlocksInTheOrderGiven() {
    assertThat(packed(8, 1, Datatype.indexed(new int[] {2, 1}, new int[] {6, 1}, Datatype.INT)))
        .containsExactly(6, 7, 1);
  }

  @Test
  void unpackingLeavesTheGapsAlone() {
    int[] array = {-1, -1, -1, -1, -1};
    Packing.copy(
        Buffer.of(new int[] {1, 2, 3}),
        Buffer.of(array).as(1, Datatype.vector(3, 1, 2, Datatype.INT)));
    assertThat(array).containsExactly(1, -1, 2, -1, 3);
  }

  @Test
  void onlyATypeWithGapsHasPiecesToPack() {
    assertThat(Packing.runs(Buffer.ofSize(7, Datatype.vector(3, 2, 5, Datatype.INT))))
        .isEqualTo(7 * 3);
    assertThat(Packing.runs(Buffer.ofSize(7, Datatype.vector(3, 2, 2, Datatype.INT)))).isZero();
  }

  @Test
  void aSignatureDependsOnTheSequenceOfTypesAndNotOnTheirLayout() {
    Signature sixInts = Basic.INT.signature().times(6);

    assertThat(((TypeMap) Datatype.vector(3, 2, 5, Datatype.INT)).signature()).isEqualTo(sixInts);
    assertThat(Basic.INT_INT.signature().times(3)).isEqualTo(sixInts);
    assertThat(Basic.FLOAT.signature().times(6)).isNotEqualTo(sixInts);
  }

  @Test
  void aTypeMustNotReachPastItsArray() {
    Datatype everyOther = Datatype.vector(3, 1, 2, Datatype.INT);

    assertThat(Buffer.of(new int[5]).as(1, everyOther).bytes()).isEqualTo(3 * Integer.BYTES);
    assertThatThrownBy(() -> Buffer.of(new int[4]).as(1, everyOther))
        .hasMessageContaining("MPI_ERR_BUFFER");
  }

  @Test
  void everyPublicConstantIsTheLibrarysValueOfTheSameName() throws IllegalAccessException {
    for (Class<?> api : List.of(Datatype.class, Op.class)) {
      for (Field constant : api.getFields()) {
        assertThat(constant.get(null)).hasToString("MPI_" + constant.getName());
      }
    }
  }
}
