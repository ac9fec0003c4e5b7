package org.fujizuka.bridge.handles;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.abi.Constant;
import org.fujizuka.mpi.internal.data.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Makes the predefined objects that need no {@code MPI_Init}. A rank gets each at its first use.
 */
final class PredefinedObjects {
  private static final Map<Integer, Constant> BY_HANDLE =
      Abi.CONSTANTS.stream()
          .filter(each -> !each.type().equals("int"))
          .collect(Collectors.toMap(Constant::value, each -> each, (first, _) -> first));

  private PredefinedObjects() {}

  static @Nullable Object make(int handle) {
    Constant constant = BY_HANDLE.get(handle);
    return switch (constant == null ? "" : constant.type()) {
      case "MPI_Datatype" -> TypeObject.predefined(requireNonNull(constant));
      case "MPI_Op" ->
          new OpObject(
              Predefined.valueOf(requireNonNull(constant).name().substring("MPI_".length())),
              handle,
              true);
      case "MPI_Errhandler" ->
          handle == Abi.value("ERRORS_RETURN") ? ErrorHandler.RETURN : ErrorHandler.FATAL;
      case "MPI_Info" -> new InfoObject(new LinkedHashMap<>());
      default -> null;
    };
  }
}
