package org.fujizuka.bridge.handles;

import java.util.List;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.abi.Constant;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Constructors;
import org.fujizuka.mpi.internal.data.TypeMap;

/** What an {@code MPI_Datatype} stands for. */
public final class TypeObject extends MpiObject {
  private static final int WIDE_BYTES = 16;
  private static final int NAMED = Abi.value("COMBINER_NAMED");

  /** The arguments that a type was made from, as {@code MPI_Type_get_contents} gives them. */
  public record Contents(int combiner, int[] integers, long[] addresses, List<TypeObject> parts) {}

  public final TypeMap map;
  public final Contents contents;

  /**
   * For a predefined type or a duplicate of one, the last word of its row in {@code constants.txt}.
   * Otherwise empty.
   */
  public final String kind;

  public boolean isCommitted;

  public TypeObject(Datatype map, Contents contents, String kind) {
    this.map = (TypeMap) map;
    this.contents = contents;
    this.kind = kind;
  }

  static TypeObject predefined(Constant constant) {
    TypeObject type =
        new TypeObject(
            constant.kind().equals("BOUND")
                ? Constructors.bound(constant.name().equals("MPI_LB"))
                : mapOf(constant.kind()),
            new Contents(NAMED, new int[0], new long[0], List.of()),
            constant.kind());
    type.name = constant.name();
    type.isCommitted = true;
    return type;
  }

  private static Datatype mapOf(String kind) {
    return switch (kind) {
      case "LONG_DOUBLE", "QUAD" -> wide(1);
      case "LONG_DOUBLE_COMPLEX", "QUAD_COMPLEX" -> wide(2);
      case "SHORT_INT", "LONG_INT", "DOUBLE_INT", "LONG_DOUBLE_INT" -> {
        Datatype value = mapOf(kind.replace("_INT", ""));
        long half = Math.max(Integer.BYTES, value.size());
        yield Datatype.struct(new int[] {1, 1}, new long[] {0, half}, value, Datatype.INT);
      }
      default -> Basic.valueOf(kind);
    };
  }

  private static Datatype wide(int numbers) {
    return Constructors.aligned(
        (TypeMap) Datatype.contiguous((long) numbers * WIDE_BYTES, Datatype.BYTE), WIDE_BYTES);
  }

  /**
   * Whether it is a type of 16-byte numbers, which Java lacks, so that the process must do the
   * arithmetic.
   */
  public boolean isWide() {
    return kind.startsWith("LONG_DOUBLE") || kind.startsWith("QUAD");
  }

  /** Whether it or any type that it was made from {@linkplain #isWide is wide}. */
  public boolean hasWide() {
    return isWide() || contents.parts().stream().anyMatch(TypeObject::hasWide);
  }

  /** Returns the predefined type that it duplicates, or else itself. */
  public TypeObject origin() {
    return kind.isEmpty() || contents.parts().isEmpty()
        ? this
        : contents.parts().getFirst().origin();
  }

  public Datatype committed() {
    if (!isCommitted) {
      throw MpiErrors.of("TYPE", "a datatype is not committed", "Call MPI_Type_commit first");
    }
    return map;
  }

  /**
   * Returns the number of basic elements in so many bytes, or a negative number if they end inside
   * one.
   */
  public long elementsIn(long bytes) {
    long size = map.size();
    if (size == 0 || bytes == 0) {
      return 0;
    } else if (contents.parts().isEmpty()) {
      boolean pair = kind.matches(".*_INT|(\\w+)_\\1") && !kind.equals("LONG_DOUBLE");
      return bytes % size == 0 ? bytes / size * (pair ? 2 : 1) : Long.MIN_VALUE / 2;
    } else if (contents.parts().size() == 1) {
      return contents.parts().getFirst().elementsIn(bytes);
    } else if (bytes > size) {
      long rest = elementsIn(bytes % size);
      return rest < 0 ? rest : bytes / size * elementsIn(size) + rest;
    }
    long elements = 0;
    long left = bytes;
    for (int field = 0; field < contents.parts().size(); field++) {
      TypeObject part = contents.parts().get(field);
      long taken = Math.min(left, contents.integers()[1 + field] * part.map.size());
      elements += part.elementsIn(taken);
      left -= taken;
    }
    return elements;
  }
}
