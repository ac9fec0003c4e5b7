package org.fujizuka.cli.commands;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cli.terminal.ValidationTables;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.tools.validate.Suite;
import org.fujizuka.tools.validate.Validation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code fujizuka validate}: prints predicted against measured times. */
@Command(
    name = "validate",
    description = "Replay published measurements, and print predicted against measured.",
    sortOptions = false,
    footer = {"", "Example: fujizuka validate --only PingPong"})
public final class ValidateCommand implements Runnable {
  @Option(
      names = "--all",
      description =
          "Also replay the rows that take long. The largest of MPI and storage are still left out.")
  boolean all;

  @Option(
      names = "--only",
      paramLabel = "WORD",
      split = ",",
      description =
          "Only these benchmarks, such as 'Bcast' or 'storage', or only the 'fitted' or the 'test'"
              + " rows.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--machine",
      paramLabel = "PRESET|FILE",
      description =
          "A file that extends Fugaku, to replay Fugaku's rows on. Applications keep their"
              + " machines.")
  @Nullable String machine;

  @Override
  public void run() {
    Validation validation = BadUsage.checked(this::chosen);
    for (Suite suite : validation.suites()) {
      if (validation.suites().size() > 1) {
        Terminal.say("\n== " + suite.word() + " ==");
      }
      ValidationTables tables = new ValidationTables(suite);
      tables.printSummary(validation.run(suite, tables::printRow));
    }
  }

  private Validation chosen() {
    Validation validation = all ? Validation.published().withSlowRows() : Validation.published();
    if (machine != null) {
      validation = validation.machine(machine);
      if (!validation.isOnFugaku()) {
        Terminal.complain(
            "these measurements are Fugaku's, so the errors on "
                + machine
                + " only show how it differs.");
      }
    }
    return validation.only(only.toArray(String[]::new));
  }
}
