package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.jobs.pjsub.PjsubOptions;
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
    table("MCA parameters", "Parameter", "Range");
    for (Mca.Parameter parameter : Mca.Parameter.values()) {

      row(
          code(parameter.key()),
          parameter.least() == Integer.MIN_VALUE
              ? "any"
              : parameter.most() == Integer.MAX_VALUE
                  ? "from " + parameter.least()
                  : parameter.least() + " to " + parameter.most());
    }
    text.append(
        "\n"
            + "[MPI](mpi.md#mca-parameters) and [Collectives](collectives.md#parameters) give their"
            + " defaults and effects.\n");
    table("Algorithms", "`coll_select_NAME_algorithm`", "Values on Fugaku");
    for (Collective collective : Collective.values()) {
      row(
          code(collective.key()),
          Algorithms.ALL.names(fugaku.family(), collective).stream()
              .map(Reference::code)
              .collect(Collectors.joining(", ")));
    }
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
