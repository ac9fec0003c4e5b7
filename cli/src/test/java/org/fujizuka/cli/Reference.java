package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mca.TextParameter;
import org.fujizuka.config.mca.UnmodelledMca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Requirement;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes docs/reference.md from the product's declarations. */
final class Reference {
  private final StringBuilder text = new StringBuilder();

  static List<CommandSpec> commands() {
    return Main.commandLine().getSubcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .filter(command -> !command.usageMessage().hidden())
        .toList();
  }

  static String page() {
    Reference page = new Reference();
    page.text.append(
        """
        # Reference

        `ManualTest` makes this page from the declarations. `fujizuka machine` prints the model's constants, and
        [the MPI functions](functions.md) have a page of their own.
        """);
    page.table("Commands", "Command", "Does", "Example");
    for (CommandSpec command : commands()) {
      page.row(
          code(command.name()),
          String.join(" ", command.usageMessage().description()),
          code(example(command)));
    }
    page.options();
    page.directives();
    page.mca();
    page.algorithms();
    return page.text.toString();
  }

  private static String example(CommandSpec command) {
    return Arrays.stream(command.usageMessage().footer())
        .filter(line -> line.contains("fujizuka " + command.name()))
        .findFirst()
        .orElseThrow(() -> new AssertionError(command.name() + " --help has no example"))
        .replace("Example:", "")
        .strip();
  }

  private void options() {
    table("Options", "Option", "Of", "Meaning");
    Map<List<String>, List<String>> owners = new LinkedHashMap<>();
    for (CommandSpec command : commands()) {
      for (OptionSpec option : command.options()) {
        if (!option.hidden() && !option.usageHelp()) {
          String form =
              String.join(", ", option.names())
                  + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
          owners
              .computeIfAbsent(
                  List.of(form, String.join(" ", option.description())), _ -> new ArrayList<>())
              .add(command.name());
        }
      }
    }
    owners.forEach(
        (option, commands) ->
            row(code(option.getFirst()), String.join(", ", commands), option.getLast()));
  }

  private void directives() {
    table("Parameters of `#PJM` lines", "Option", "Parameters");
    new TreeMap<>(PjsubOptions.parameters())
        .entrySet().stream()
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getValue,
                    TreeMap::new,
                    Collectors.mapping(each -> code(each.getKey()), Collectors.joining(", "))))
            .forEach((option, parameters) -> row(code(option), parameters));
    text.append(
        "\n[Jobs](jobs.md#pjsub-options) and [Storage](storage.md#--llio) give their values.\n");
  }

  private void mca() {
    Mca fugaku = Machine.standard().mca();
    table("MCA parameters", "Parameter", "Values", "Default", "Meaning");
    for (Mca.Parameter parameter : Mca.Parameter.values()) {
      int usual = fugaku.get(parameter);
      row(code(parameter.key()), range(parameter), usual == 0 ? "" : "" + usual, parameter.help());
    }
    for (TextParameter parameter : TextParameter.values()) {
      row(code(parameter.pattern()), parameter.describeValues(), "", parameter.help());
    }
    text.append(
        """

        The defaults are Fugaku's. A number with none counts as 0, unless its meaning says otherwise. `COLLECTIVE` is one of those
        under [Algorithms](#algorithms). [MPI](mpi.md#mca-parameters) says how to set a parameter.
        """);
    table("MCA parameters with no effect", "Parameter", "Why");
    new TreeMap<>(UnmodelledMca.REASONS).forEach((name, reason) -> row(code(name), reason));
  }

  private static String range(Mca.Parameter parameter) {
    if (parameter.least() == Integer.MIN_VALUE) {
      return "any";
    }
    return parameter.most() == Integer.MAX_VALUE
        ? "from " + parameter.least()
        : parameter.least() + " to " + parameter.most();
  }

  private void algorithms() {
    table("Algorithms", "Collective", "Number", "Name", "From", "Needs", "Scratch space");
    for (Collective collective : Collective.values()) {
      for (Algorithm algorithm : Algorithms.ALL.of(collective)) {
        row(
            code(collective.key()),
            Integer.toString(algorithm.number()),
            Stream.concat(Stream.of(algorithm.name()), algorithm.shortNames().stream())
                .map(Reference::code)
                .collect(Collectors.joining(", ")),
            switch (algorithm.origin()) {
              case OPEN_MPI -> "Open MPI";
              case TOFU -> "Fujitsu, Tofu";
              case FUJITSU -> "Fujitsu";
              case MPICH -> "MPICH";
              case FUJIZUKA -> "Fujizuka alone";
            },
            needs(algorithm),
            algorithm.scratch().describe());
      }
    }
    text.append(
        """

        Every machine has Open MPI's algorithms. `fugaku` and `k` add Fujitsu's, and `angara` adds MPICH's.
        [Collectives](collectives.md#algorithms) explains the columns.
        """);
  }

  private static String needs(Algorithm algorithm) {
    return Stream.concat(
            algorithm.requirements().stream().map(Requirement::description),
            Stream.ofNullable(algorithm.substitute())
                .map(
                    other ->
                        other.unless().description()
                            + ", or else "
                            + code(other.algorithm().name())
                            + " runs"))
        .collect(Collectors.joining("; "));
  }

  private void table(String title, String... columns) {
    text.append("\n## ").append(title).append("\n\n");
    row(columns);
    text.append("|---".repeat(columns.length)).append("|\n");
  }

  private void row(String... cells) {
    text.append(
        Arrays.stream(cells)
            .map(cell -> cell.replace("|", "\\|"))
            .collect(Collectors.joining(" | ", "| ", " |\n")));
  }

  private static String code(String words) {
    return "`" + words + "`";
  }
}
