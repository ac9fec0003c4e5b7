package org.fujizuka.bridge.toolchain;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.abi.Prototype;
import org.fujizuka.bridge.abi.Prototype.Parameter;

/** Generates Fortran's constants and the interfaces of {@code use mpi}. */
final class FortranBindings {
  /** A type that {@code MPI_Sizeof} takes, as a scalar or as an array of any rank. */
  record Size(String type, int kind) {
    String name() {
      return "fujizuka_size_of_" + type + kind;
    }

    int bytes() {
      return type.equals("complex") ? 2 * kind : kind;
    }
  }

  static final List<Size> SIZES =
      Stream.concat(
              Stream.concat(
                  Stream.of(new Size("character", 1), new Size("logical", 4)),
                  Stream.of(1, 2, 4, 8).map(kind -> new Size("integer", kind))),
              Stream.of("real", "complex")
                  .flatMap(type -> Stream.of(4, 8, 16).map(kind -> new Size(type, kind))))
          .toList();

  private static final Pattern LOGICAL = Pattern.compile("flag|reorder|high|commute|weighted");

  private FortranBindings() {}

  static Stream<String> constants(String prefix) {
    return Abi.CONSTANTS.stream()
        .filter(each -> each.name().startsWith(prefix) && !each.name().startsWith("MPI_T_"))
        .map(each -> "      integer, parameter :: " + each.name() + " = " + each.value());
  }

  static Stream<String> interfaces(String prefix) {
    return prefix.equals("sizes")
        ? SIZES.stream()
            .map(
                size ->
                    "subroutine %s(x, size, ierror)\n%s(%d) :: x(..)\ninteger(4) :: size, ierror\nend subroutine"
                        .formatted(size.name(), size.type(), size.kind()))
        : Abi.FUNCTIONS.stream()
            .filter(
                each ->
                    each.name().startsWith(prefix)
                        && each.hasFortranForm()
                        && (prefix.startsWith("fujizuka") || each.result().equals("int")))
            .map(FortranBindings::interfaceOf);
  }

  private static String interfaceOf(Prototype function) {
    List<Parameter> parameters =
        function.parameters().stream().filter(function::isInFortran).toList();
    List<String> names = new ArrayList<>(parameters.stream().map(Parameter::name).toList());
    List<String> lines =
        new ArrayList<>(parameters.stream().map(each -> declaration(function, each)).toList());
    if (function.hasErrorArgument()) {
      names.add("ierror");
      lines.add("integer(4) :: ierror");
    }
    return "%s %s(%s)\n%s\nend"
        .formatted(
            function.result().equals("long") ? "integer(8) function" : "subroutine",
            function.name(),
            String.join(", &\n", names),
            String.join("\n", lines));
  }

  /**
   * An argument that C passes by value has its type checked. The others may have any type and rank,
   * since programs rely on that.
   */
  private static String declaration(Prototype function, Parameter parameter) {
    String name = parameter.name();
    if (parameter.type().endsWith("_function")) {
      return "external :: " + name;
    } else if (parameter.isText()) {
      return "character(*) :: "
          + name
          + (parameter.declaration().matches(".*\\*.*\\[]") ? "(*)" : "");
    } else if (parameter.isPointer()) {
      return "!GCC$ ATTRIBUTES NO_ARG_CHECK :: " + name + "\ntype(*), dimension(*) :: " + name;
    } else if (LOGICAL.matcher(name).matches()) {
      return "logical(4) :: " + name;
    }
    boolean wide = parameter.type().matches("MPI_(Aint|Offset|Count)") && !function.is("narrow");
    return (parameter.type().equals("double") ? "real(8)" : wide ? "integer(8)" : "integer(4)")
        + " :: "
        + name;
  }
}
