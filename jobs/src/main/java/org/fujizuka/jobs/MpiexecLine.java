package org.fujizuka.jobs;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.fujizuka.config.BadInput;

/**
 * One call of {@code mpiexec}, parsed.
 *
 * @param environment what every rank sees: the caller's variables, then those of {@code -x}
 * @param mca parameters from {@code OMPI_MCA_} variables, then those of {@code -mca}
 * @param stdout the pattern of a rank's standard output, for {@link RankPath}
 * @param stderr likewise; equal to {@code stdout} when both go to one file
 * @param command the program and its arguments
 */
public record MpiexecLine(
    OptionalInt ranks,
    Map<String, String> environment,
    Map<String, String> mca,
    String stdout,
    String stderr,
    List<String> command) {

  /** Every option that is known, with its spellings and its number of arguments. */
  private enum Option {
    RANKS("c n np", 1),
    VARIABLE("x", 1),
    MCA("mca", 2),
    STDOUT("stdout-proc ofout-proc", 1),
    STDERR("stderr-proc oferr-proc", 1),
    BOTH("std-proc of-proc", 1),
    ONE_FILE("stdout stderr std ofout oferr of", 1),
    UNMODELLED("tune stdin stdprefix ofprefix vcoordfile", 1),
    /** Anything else is taken for a flag. */
    OTHER("", 0);

    private final String spellings;
    private final int arguments;

    Option(String spellings, int arguments) {
      this.spellings = " " + spellings + " ";
      this.arguments = arguments;
    }

    static Option spelled(String word) {
      String name = " " + word.replaceFirst("^--?", "") + " ";
      return Arrays.stream(values())
          .filter(option -> option.spellings.contains(name))
          .findFirst()
          .orElse(OTHER);
    }
  }

  private static final String DEFAULT_DIRECTORY = "./output.%j/%/1000r/%m/";
  private static final Pattern PROGRAM =
      Pattern.compile("builtin:.*|.*\\.java|(.*/)?java|\\.{0,2}/.*");
  private static final String MCA_PREFIX = "OMPI_MCA_";

  public static MpiexecLine parse(
      List<String> words, Map<String, String> caller, Findings findings) {
    OptionalInt ranks = OptionalInt.empty();
    Map<String, String> environment = new TreeMap<>(caller);
    Map<String, String> given = new TreeMap<>();
    String stdout = DEFAULT_DIRECTORY + "stdout";
    String stderr = DEFAULT_DIRECTORY + "stderr";
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      String word = words.get(at++);
      Option option = Option.spelled(word);
      if (at + option.arguments > words.size()) {
        throw new BadInput(
            "option "
                + word
                + " needs "
                + option.arguments
                + " argument(s). Give them before the program.");
      }
      List<String> arguments = words.subList(at, at + option.arguments);
      at += option.arguments;
      switch (option) {
        case RANKS -> ranks = OptionalInt.of(count(word, arguments.getFirst()));
        case VARIABLE -> export(arguments.getFirst(), environment);
        case MCA -> given.put(arguments.getFirst(), arguments.getLast());
        case STDOUT -> stdout = arguments.getFirst();
        case STDERR -> stderr = arguments.getFirst();
        case BOTH -> stdout = stderr = arguments.getFirst();
        case ONE_FILE ->
            findings.warn(
                "[WARN] PLE 0605 mpiexec "
                    + word
                    + " is ignored: the site allows no single file for all ranks. Use "
                    + word
                    + "-proc.");
        case UNMODELLED, OTHER -> {
          at += option == Option.OTHER ? unknownArguments(words.subList(at, words.size())) : 0;
          findings.warn("mpiexec option " + word + " is not modelled and has no effect.");
        }
      }
    }
    List<String> command = List.copyOf(words.subList(at, words.size()));
    if (command.isEmpty()) {
      throw new BadInput("no program is named. Give it after the options.");
    } else if (command.contains(":")) {
      throw new BadInput("several programs joined by ':' are not modelled. Run one program.");
    }
    Map<String, String> mca = new TreeMap<>();
    environment.forEach(
        (name, value) -> {
          if (name.startsWith(MCA_PREFIX)) {
            mca.put(name.substring(MCA_PREFIX.length()), value);
          }
        });
    mca.putAll(given);
    return new MpiexecLine(ranks, environment, mca, stdout, stderr, command);
  }

  /** An unknown option takes the next word if that is a number, or is plainly not the program. */
  private static int unknownArguments(List<String> rest) {
    if (rest.size() < 2
        || rest.getFirst().startsWith("-")
        || PROGRAM.matcher(rest.getFirst()).matches()) {
      return 0;
    }
    return rest.getFirst().matches("\\d+") || rest.stream().anyMatch(PROGRAM.asMatchPredicate())
        ? 1
        : 0;
  }

  private static int count(String option, String text) {
    if (!text.matches("0*[1-9]\\d*")) {
      throw new BadInput(
          "'" + option + " " + text + "' is no number of processes. Give a whole number from 1.");
    }
    return (int) Double.parseDouble(text);
  }

  /** A bare name needs nothing: ranks inherit the caller's variables. */
  private static void export(String argument, Map<String, String> environment) {
    String[] parts = argument.split("=", 2);
    if (parts.length == 2) {
      environment.put(parts[0], parts[1]);
    }
  }

  /** Whether a rank that prints nothing still gets its files. */
  public boolean makesEmptyFiles() {
    return "on".equals(environment.get("PLE_MPI_STD_EMPTYFILE"));
  }
}
