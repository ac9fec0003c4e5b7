package org.fujizuka.bridge.toolchain;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.abi.Constant;
import org.fujizuka.bridge.abi.Prototype;
import org.fujizuka.bridge.abi.Prototype.Parameter;

/** Generates the C declarations and the entry points of the functions in the table. */
final class CBindings {
  /** The calls that take no time, and that a program may make from all threads of a team. */
  private static final Pattern INQUIRY =
      Pattern.compile(
          "MPI_(Comm_(rank|size)|Wtick|Initialized|Finalized|Query_thread|Is_thread_main|Type_size"
              + "|Get_(count|processor_name|version))|rpc_(host_name|clock_table)");

  private CBindings() {}

  /** Returns the declarations of the constants and functions whose names have a prefix. */
  static Stream<String> declarations(String prefix) {
    return Stream.concat(
        Abi.CONSTANTS.stream()
            .filter(each -> each.name().startsWith(prefix))
            .map(CBindings::definition),
        Abi.FUNCTIONS.stream()
            .filter(each -> each.name().startsWith(prefix))
            .flatMap(each -> names(each).map(name -> each.declaration(name) + ";")));
  }

  private static String definition(Constant constant) {
    String value = constant.value() < 0 ? "(" + constant.value() + ")" : "" + constant.value();
    return "#define "
        + constant.name()
        + " "
        + (constant.type().equals("int") ? value : "((" + constant.type() + ")" + value + ")");
  }

  /**
   * The {@code PMPI_} name comes first and is defined. The other is a weak alias that a profiler
   * may replace.
   */
  private static Stream<String> names(Prototype function) {
    return function.name().startsWith("MPI_")
        ? Stream.of("P" + function.name(), function.name())
        : Stream.of(function.name());
  }

  static Stream<String> rpcDeclarations() {
    return Abi.FUNCTIONS.stream()
        .filter(Prototype::isRpc)
        .map(
            each ->
                each.declaration(each.name())
                    + ";\n#define "
                    + each.name().toUpperCase(Locale.ROOT)
                    + " "
                    + each.number());
  }

  static Stream<String> entryPoints() {
    return Stream.of(
            Stream.of("#include \"rank.h\""),
            Abi.FUNCTIONS.stream().map(CBindings::forC),
            Abi.FUNCTIONS.stream().filter(Prototype::hasFortranForm).map(CBindings::forFortran),
            FortranBindings.SIZES.stream()
                .map(
                    size ->
                        "PUBLIC void %s_(void *x, int *size, int *ierror) { *size = %d; *ierror = 0; }"
                            .formatted(size.name(), size.bytes())))
        .flatMap(lines -> lines);
  }

  private static String forC(Prototype function) {
    List<String> names = names(function).toList();
    List<String> words =
        function.parameters().stream().map(each -> word(each, each.name())).toList();
    String body =
        function.is("cast")
            ? "return (" + function.result() + ")" + words.getFirst() + ";"
            : body(function, words, "0", "(MPI_Request)(long)") + result(function);
    return function.declaration(names.getFirst()) + " { " + body + " }" + aliases(names);
  }

  private static String forFortran(Prototype function) {
    List<String> declared = new ArrayList<>();
    List<String> words = new ArrayList<>();
    for (Parameter each : function.parameters()) {
      if (!function.isInFortran(each)) {
        words.add("0");
      } else if (each.isPointer()) {
        declared.add((each.isHandle() ? "int *" : "void *") + each.name());
        words.add("fortran_address(" + each.name() + ")");
      } else {
        declared.add(
            (each.isHandle() || function.is("narrow") ? "int" : each.type()) + " *" + each.name());
        words.add(word(each, "*" + each.name()));
      }
    }
    if (function.hasErrorArgument()) {
      declared.add("int *ierror");
    }
    for (Parameter each : function.parameters()) {
      if (each.isText()) {
        declared.add("size_t " + each.name() + "_length");
        words.add("(long)" + each.name() + "_length");
      }
    }
    boolean returns = !function.result().matches("int|void");
    List<String> names =
        names(function)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .flatMap(name -> Stream.of(name + "_", name + "__"))
            .toList();
    return "PUBLIC %s %s(%s) { %s%s }%s"
        .formatted(
            returns ? function.result() : "void",
            names.getFirst(),
            declared.isEmpty() ? "void" : String.join(", ", declared),
            body(function, words, "FORTRAN", ""),
            returns
                ? result(function)
                : function.hasErrorArgument() ? "*ierror = answer;" : "(void)answer;",
            aliases(names));
  }

  private static String word(Parameter parameter, String value) {
    return parameter.type().equals("double") ? "bits_of(" + value + ")" : "(long)" + value;
  }

  private static String body(
      Prototype function, List<String> given, String language, String toRequest) {
    List<String> words = new ArrayList<>(given);
    int request = function.is("deferred") ? function.indexOf("request") : -1;
    if (request >= 0) {
      words.set(request, "(long)(*request = " + toRequest + "new_request())");
    }
    return "long words[] = {%s}; long answer = forward(%d, %s%s%s, %d, words, %s); "
        .formatted(
            words.isEmpty() ? "0" : String.join(", ", words),
            function.number(),
            language,
            (function.is("sends") ? " | SENDS" : "")
                + (function.name().matches("(FJ)?MPIX?_(?!Wti).*") ? " | IN_MPI" : "")
                + (INQUIRY.matcher(function.name()).matches() ? " | INQUIRES" : "")
                + (function.name().equals("MPI_Wtime") ? " | READS_CLOCK" : ""),
            function.is("deferred") ? " | DEFERRED" : "",
            words.size(),
            function.isRpc() ? "NULL" : "__builtin_return_address(0)");
  }

  private static String result(Prototype function) {
    return switch (function.result()) {
      case "void" -> "(void)answer;";
      case "double" -> "return real_of(answer);";
      default -> "return answer;";
    };
  }

  private static String aliases(List<String> names) {
    return names.stream()
        .skip(1)
        .map(name -> " ALIAS(" + name + ", " + names.getFirst() + ");")
        .collect(Collectors.joining());
  }
}
