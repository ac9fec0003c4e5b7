package org.fujizuka.jobs.mpiexec;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.InputLines;
import org.fujizuka.jobs.placement.Vcoord;
import org.fujizuka.jobs.script.JobScript;

/** Reads the words after {@code mpiexec}. */
final class MpiexecParser {
  /** Every option that is known, with its spellings and its number of arguments. */
  private enum Option {
    RANKS("c n np", 1),
    VARIABLE("x", 1),
    MCA("mca", 2),
    TUNE("tune", 1),
    STDIN("stdin", 1),
    STDOUT("stdout-proc ofout-proc", 1),
    STDERR("stderr-proc oferr-proc", 1),
    BOTH("std-proc of-proc", 1),
    PREFIX("stdprefix ofprefix", 1),
    VCOORD("vcoordfile", 1),
    ONE_FILE("stdout stderr std ofout oferr of", 1),
    APP("app", 1),
    /** Fujitsu's debugger is not modelled. */
    DEBUGGER_FLAG("fjdbg-dlock", 0),
    DEBUGGER("fjdbg-sig fjdbg-out-dir gdbx", 1),
    /** Every call's arguments are checked anyway. */
    DEBUG("debuglib", 0),
    /** Options of other MPI libraries. */
    FOREIGN("bind-to map-by rank-by npernode ppn N host hostfile machinefile wdir am", 1),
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

  static final String DEFAULT_DIRECTORY = "./output.%J/%/1000r/%m/";
  private static final String MCA_PREFIX = "OMPI_MCA_";
  private static final String PARAMETER_FILE = "mca_base_param_file_prefix";
  private static final int MOST_PROGRAMS = 10_000;
  private static final int MOST_TUNED = 10_000;

  private final Map<String, String> caller;
  private final Function<String, Path> fileOf;
  private final Consumer<String> warnings;
  private final List<MpiexecLine.Program> programs = new ArrayList<>();
  private final List<Map<String, String>> mcas = new ArrayList<>();
  private String stdout = DEFAULT_DIRECTORY + "stdout";
  private String stderr = DEFAULT_DIRECTORY + "stderr";
  private Optional<Path> stdin = Optional.empty();
  private Optional<Path> vcoordFile = Optional.empty();
  private Optional<String> appFile = Optional.empty();
  private List<String> prefixes = List.of();

  MpiexecParser(
      Map<String, String> caller, Function<String, Path> fileOf, Consumer<String> warnings) {
    this.caller = caller;
    this.fileOf = fileOf;
    this.warnings = warnings;
  }

  MpiexecLine parse(List<String> words) {
    for (int from = 0, to = 0; to <= words.size(); to++) {
      if (to == words.size() || words.get(to).equals(":")) {
        Section section = section(words.subList(from, to));
        if (appFile.isEmpty()) {
          add(section);
        } else if (from == 0 && to == words.size() && section.isOnlyMca()) {
          readApp(appFile.get(), section);
        } else {
          throw new BadInput(
              "with --app, the programs and their -n and -x stand in its file. Move them there.");
        }
        from = to + 1;
      }
    }
    if (programs.size() > 1 && programs.stream().anyMatch(program -> program.ranks().isEmpty())) {
      throw new BadInput("of several programs in one mpiexec each needs its own -n. Add it.");
    } else if (mcas.stream().distinct().count() > 1) {
      warnings.accept(
          "the programs of one mpiexec have different MCA parameters, which Fugaku's MPI does not"
              + " allow for. Those of the first hold here: give all the same.");
    }
    Map<String, String> mca = new TreeMap<>(mcas.getFirst());
    Map<String, String> policies = new TreeMap<>();
    Stream.of(Vcoord.MEMORY, Vcoord.NUMA)
        .forEach(
            name ->
                Optional.ofNullable(mca.remove("plm_ple_" + name))
                    .ifPresent(value -> policies.put(name, Vcoord.checked(name, value))));
    return new MpiexecLine(
        List.copyOf(programs), mca, policies, stdout, stderr, stdin, vcoordFile, prefixes);
  }

  /** The options and the command of one program. */
  private record Section(
      OptionalInt ranks,
      Map<String, String> variables,
      Map<String, String> mca,
      Optional<String> tune,
      List<String> command) {
    boolean isOnlyMca() {
      return ranks.isEmpty() && variables.isEmpty() && command.isEmpty();
    }
  }

  private void readApp(String name, Section commandLine) {
    InputLines.read(
        fileOf.apply(name),
        "--app file",
        (number, text) -> {
          try {
            List<String> words = JobScript.words(text.split("#|//", 2)[0], 0);
            if (!words.isEmpty()) {
              addFromApp(section(words), commandLine);
            }
          } catch (BadInput mistake) {
            throw new BadInput(name + ":" + number + ": " + mistake.getMessage());
          }
        });
    if (programs.isEmpty()) {
      throw new BadInput(
          "the --app file " + name + " is empty. Write a line '-n N PROGRAM' for each program.");
    }
  }

  private void addFromApp(Section line, Section commandLine) {
    if (!line.mca().isEmpty()) {
      throw new BadInput("an --app file takes no -mca. Give it on the command line, or use -tune.");
    } else if (programs.size() >= MOST_PROGRAMS) {
      throw new BadInput("an --app file has at most " + MOST_PROGRAMS + " programs. Join some.");
    }
    add(
        new Section(
            line.ranks(),
            line.variables(),
            commandLine.mca(),
            line.tune().or(commandLine::tune),
            line.command()));
  }

  private Section section(List<String> words) {
    OptionalInt ranks = OptionalInt.empty();
    Map<String, String> environment = new TreeMap<>();
    Map<String, String> given = new TreeMap<>();
    Optional<String> tune = Optional.empty();
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      String word = words.get(at++);
      Option option = Option.spelled(word);
      int count =
          option == Option.OTHER && at + 1 < words.size() && words.get(at).matches("\\d+")
              ? 1
              : option.arguments;
      if (at + count > words.size()) {
        throw new BadInput(
            "option " + word + " needs " + count + " argument(s). Give them before the program.");
      }
      String argument = count == 0 ? "" : words.get(at);
      switch (option) {
        case RANKS -> ranks = OptionalInt.of(count(word, argument));
        case VARIABLE -> export(argument, environment);
        case MCA -> given.put(argument, words.get(at + 1));
        case TUNE -> tune = Optional.of(argument);
        default -> global(option, word, argument);
      }
      at += count;
    }
    return new Section(
        ranks, environment, given, tune, List.copyOf(words.subList(at, words.size())));
  }

  private void add(Section section) {
    if (section.command().isEmpty()) {
      throw new BadInput("no program is named. Give it after the options.");
    }
    Map<String, String> environment = new TreeMap<>(caller);
    environment.putAll(section.variables());
    Map<String, String> mca = section.tune().map(this::tuned).orElseGet(TreeMap::new);
    environment.entrySet().stream()
        .filter(each -> each.getKey().startsWith(MCA_PREFIX))
        .forEach(each -> mca.put(each.getKey().substring(MCA_PREFIX.length()), each.getValue()));
    mca.putAll(section.mca());
    Optional.ofNullable(mca.remove(PARAMETER_FILE))
        .ifPresent(name -> tunedIfThere(name).forEach(mca::putIfAbsent));
    mcas.add(mca);
    programs.add(new MpiexecLine.Program(section.ranks(), environment, section.command()));
  }

  private void global(Option option, String word, String argument) {
    switch (option) {
      case STDOUT -> stdout = argument;
      case STDERR -> stderr = argument;
      case BOTH -> stdout = stderr = argument;
      case STDIN -> stdin = Optional.of(fileOf.apply(argument));
      case VCOORD -> vcoordFile = Optional.of(fileOf.apply(argument));
      case PREFIX -> prefixes = List.of(argument.toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1));
      case ONE_FILE ->
          warnings.accept(
              "[WARN] PLE 0605 mpiexec "
                  + word
                  + " is ignored: the site allows no single file for all ranks. Use "
                  + word
                  + "-proc.");
      case APP -> appFile = Optional.of(argument);
      case DEBUGGER_FLAG, DEBUGGER, FOREIGN, OTHER ->
          warnings.accept("mpiexec option " + word + " is not modelled and has no effect.");
      default -> {}
    }
    if (!LinePrefix.KINDS.containsAll(prefixes)) {
      throw new BadInput(
          "'"
              + word
              + " "
              + argument
              + "' is no prefix. Give some of date, rank and nid, joined by commas.");
    }
  }

  private Map<String, String> tunedIfThere(String name) {
    if (Files.isRegularFile(fileOf.apply(name))) {
      return tuned(name);
    }
    warnings.accept(PARAMETER_FILE + " has no effect, since " + name + " is not a file.");
    return Map.of();
  }

  private Map<String, String> tuned(String name) {
    Map<String, String> mca = new TreeMap<>();
    InputLines.read(
        fileOf.apply(name),
        "-tune file",
        (number, text) -> {
          String[] sides = text.split("#", 2)[0].split("=", 2);
          if (sides.length == 2 && sides[0].strip().matches("\\w+") && mca.size() < MOST_TUNED) {
            mca.put(sides[0].strip(), sides[1].strip());
          } else if (!text.startsWith("#")) {
            throw new BadInput(
                name
                    + ":"
                    + number
                    + ": a -tune file has up to "
                    + MOST_TUNED
                    + " lines of the form NAME=VALUE. Correct this one.");
          }
        });
    return mca;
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
}
