package org.fujizuka.bridge.handles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.mpi.MpiException;
import org.junit.jupiter.api.Test;

class HandlesTest {
  private final Handles handles = new Handles();

  @Test
  void aNewHandleIsAboveEveryConstantAndIsNotReusedAtOnce() {
    int first = handles.add(new InfoObject(Map.of()));
    handles.remove(first);
    assertThat(Abi.CONSTANTS)
        .filteredOn(each -> !each.type().equals("int"))
        .allMatch(each -> Handles.isPredefined(each.value()));
    assertThat(Handles.isPredefined(first)).isFalse();
    assertThat(handles.add(new InfoObject(Map.of()))).isNotEqualTo(first);
  }

  @Test
  void aFreedHandleANullHandleAndOneOfAnotherKindAreErrorsOfTheWantedKind() {
    int info = handles.add(new InfoObject(Map.of()));
    assertThatThrownBy(() -> handles.get(TypeObject.class, info, "datatype"))
        .hasMessageStartingWith("datatype is no such handle, or has been freed (MPI_ERR_TYPE)");
    assertThatThrownBy(() -> handles.get(CommObject.class, 0, "comm"))
        .hasMessageStartingWith("comm is the null handle (MPI_ERR_COMM)");
    handles.remove(info);
    assertThatThrownBy(() -> handles.get(InfoObject.class, info, "info"))
        .hasMessageContaining("(MPI_ERR_INFO)");
  }

  @Test
  void aPointerWhoseLowHalfLooksLikeAHandleIsNotOne() {
    int info = handles.add(new InfoObject(Map.of()));
    assertThat(handles.find(InfoObject.class, (1L << Integer.SIZE) + info)).isNull();
  }

  @Test
  void aPredefinedObjectIsMadeOnceForEachRank() {
    TypeObject type = type("INT");
    assertThat(type("INT")).isSameAs(type);
    assertThat(new Handles().find(TypeObject.class, Abi.value("INT")))
        .isNotNull()
        .isNotSameAs(type);
    assertThat(type.name).isEqualTo("MPI_INT");
  }

  @Test
  void aDatatypesHandleHoldsItsSizeAsTheCLibraryAssumes() {
    assertThat(Abi.CONSTANTS)
        .filteredOn(each -> each.type().equals("MPI_Datatype") && each.value() >= 256)
        .isNotEmpty()
        .allSatisfy(
            each ->
                assertThat(handles.get(TypeObject.class, each.value(), "type").map.size())
                    .as(each.name())
                    .isEqualTo(each.value() / 256));
  }

  @Test
  void aPairCountsAsTwoElementsAndAPartOfOneAsUndefined() {
    long pairBytes = Double.BYTES + Integer.BYTES;
    assertThat(type("DOUBLE_INT").elementsIn(3 * pairBytes)).isEqualTo(3 * 2);
    assertThat(type("DOUBLE").elementsIn(Double.BYTES + 1)).isNegative();
  }

  @Test
  void anErrorsCodeIsThatOfTheClassInItsMessage() {
    assertThat(MpiErrors.codeOf(MpiErrors.of("COUNT", "count is -1", "Give 0 or more")))
        .isEqualTo(Abi.value("ERR_COUNT"));
    assertThat(MpiErrors.codeOf(new MpiException("no class"))).isEqualTo(Abi.value("ERR_OTHER"));
  }

  private TypeObject type(String name) {
    return handles.get(TypeObject.class, Abi.value(name), "type");
  }
}
