package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.config.input.Spelling;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.runtime.output.BadUsage;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Refuses an option or a command that does not exist, and names the nearest that does. */
final class Misspellings {
  private Misspellings() {}

  /** Refuses unknown options of a command that passes all but its own on to {@code pjsub}. */
  static void requireKnown(CommandSpec command, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      String name = word.split("=", 2)[0];
      // -machine is a slip for one of ours, and not pjsub's -m with "achine".
      if (PjsubOptions.knows(word) && !command.optionsMap().containsKey("-" + name)) {
        i += takesArgument(word) ? 1 : 0;
      } else if (word.matches("(?s)-.+")) {
        throw new BadUsage(describe(name, command));
      }
    }
  }

  /** Whether an option takes an argument. The word after such an option is not a script. */
  private static boolean takesArgument(String option) {
    return PjsubOptions.removeScripts(new ArrayList<>(List.of(option, "word"))).isEmpty();
  }

  static String describe(UnmatchedArgumentException mistake) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String word = mistake.getUnmatched().stream().findFirst().orElse("");
    if (word.matches("(?s)-.+")) {
      return describe(word.split("=", 2)[0], command);
    }
    return command.subcommands().isEmpty()
        ? String.valueOf(mistake.getMessage())
        : "'"
            + word
            + "' is no command. The nearest is "
            + Spelling.nearest(word, command.subcommands().keySet().stream(), "-");
  }

  private static String describe(String name, CommandSpec command) {
    boolean submits = command.parser().unmatchedOptionsArePositionalParams();
    Stream<String> known =
        Stream.concat(
            command.options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Stream.of(option.names())),
            submits ? PjsubOptions.spellings() : Stream.empty());
    Optional<String> owner =
        command.root().subcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(other -> name.startsWith("--") && other.optionsMap().containsKey(name))
            .map(CommandSpec::name)
            .findFirst();
    return name
        + " is no option of "
        + command.name()
        + (submits && !command.name().equals("pjsub") ? " or of pjsub" : "")
        + owner.map(other -> ", but of " + other).orElse("")
        + ". The nearest is "
        + Spelling.nearest(name, known, "-");
  }
}
