package org.fujizuka.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;

/** The options of a submission. Of two settings with one name, the later wins. */
public final class PjsubOptions {
  /** The options that are modelled. */
  private enum Option {
    RESOURCES("-L --rsc-list", "node elapse rscgrp rscunit freq eco_state proc-openfd"),
    LLIO("--llio", LlioOptions.PARAMETERS),
    MPI("--mpi", "shape proc max-proc-per-node rank-map-bychip rank-map-bynode rank-map-hostfile"),
    VARIABLES("-x", ""),
    NAME("-N --name", ""),
    OUT("-o --out", ""),
    ERR("-e --err", ""),
    STATS_PATH("--spath", ""),
    JOIN("-j", ""),
    STATS("-s --stats", ""),
    NODE_STATS("-S --STATS", ""),
    BULK("--bulk", ""),
    STEP("--step", ""),
    SUB_JOBS("--sparam", ""),
    /** These two concern the site's accounts, mail and file system, and not how a job runs. */
    SITE_VALUE("-g --gname --gid -m --mail-list --comment -p --at", ""),
    SITE_FLAG("--no-check-directory --restart --norestart -X", "");

    private final String spellings;
    private final String parameters;

    Option(String spellings, String parameters) {
      this.spellings = " " + spellings + " ";
      this.parameters = " " + parameters + " ";
    }

    String key() {
      return spellings.strip().split(" ", 2)[0];
    }

    boolean isFlag() {
      return List.of(JOIN, STATS, NODE_STATS, BULK, STEP, SITE_FLAG).contains(this);
    }
  }

  private static final Pattern ATTACHED = Pattern.compile("(--[^=]+)=(.*)|(-[LxNoegm])(.+)");
  private static final Pattern PARAMETER = Pattern.compile("([^=:]*)[=:]?(.*)", Pattern.DOTALL);

  private static final Pattern UNEXPANDED = Pattern.compile("\\$(\\{[^}]*}|\\([^)]*\\)|\\w+)");
  private static final Pattern OF_OTHER_MACHINES =
      Pattern.compile("vnode(-core|-mem)?|gpu|use-rankdir|--omp|--stg.*");
  private static final int MOST_NAME_BYTES = 200;

  private final Map<String, Setting> settings = new HashMap<>();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Set<String> administrative = new LinkedHashSet<>();
  private final Findings findings;

  private final Machine machine;

  public PjsubOptions(Machine machine, Findings findings) {
    this.machine = machine;
    this.findings = findings;
  }

  /**
   * Takes the scripts out of a command line: the words that are no option's argument. After an
   * unknown option, a word is one if it is a file or the last.
   */
  public static List<String> removeScripts(List<String> words) {
    List<String> scripts = new ArrayList<>();
    List<String> options = new ArrayList<>();
    String before = "";
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean afterUnknown =
          before.matches("-[^=]+")
              && !ATTACHED.matcher(before).matches()
              && spelled(before).isEmpty()
              && !new File(word).isFile()
              && (i < words.size() - 1 || !scripts.isEmpty());
      boolean isArgument =
          afterUnknown
              || (before.endsWith(",") && !new File(word).isFile())
              || spelled(before).filter(option -> !option.isFlag()).isPresent();
      (isArgument || word.matches("(?s)-.+") ? options : scripts).add(word);
      before = isArgument && !word.endsWith(",") ? "" : word;
    }
    words.clear();
    words.addAll(options);
    return scripts;
  }

  public static boolean knows(String option) {
    return spelled(option).isPresent();
  }

  private static Optional<Option> spelled(String word) {
    return Arrays.stream(Option.values())
        .filter(option -> option.spellings.contains(" " + word + " "))
        .findAny();
  }

  /** Adds the words of one {@code #PJM} line, or with line 0 of the command line. */
  public void add(List<String> words, int line) {
    Deque<String> rest = new ArrayDeque<>(words);
    while (!rest.isEmpty()) {
      String word = rest.remove();
      Matcher attached = ATTACHED.matcher(word);
      if (attached.matches()) {
        int group = attached.group(1) != null ? 1 : 3;
        word = attached.group(group);
        rest.push(attached.group(group + 1));
      }
      Option option = spelled(word).orElse(null);
      if (option == null) {
        requireOfThisMachine(word, line);
        skip(word, rest, line);
      } else if (option == Option.SITE_FLAG || option == Option.SITE_VALUE) {
        administrative.add(
            option.isFlag() ? word : word + " " + filledIn(argument(word, rest, line), line));
      } else if (option.isFlag()) {
        put(new Setting(option.key(), option.key(), "", line));
      } else {
        take(option, argument(word, rest, line), line);
      }
    }
  }

  private void requireOfThisMachine(String name, int line) {
    if (OF_OTHER_MACHINES.matcher(name).matches()
        && machine.site().unmodelledOptions().stream().noneMatch(name::startsWith)) {
      throw new BadInput(
          line,
          "this script is for another machine that runs PJM: "
              + machine.title()
              + " has no "
              + name
              + ". Ask for -L node= and --mpi proc=, and set threads with OMP_NUM_THREADS.");
    }
  }

  private static String filledIn(String text, int line) {
    Matcher variable = UNEXPANDED.matcher(text);
    if (variable.find()) {
      throw new BadInput(
          line,
          "this is a template: "
              + variable.group()
              + " has not been filled in, and PJM expands no variables in a directive.");
    }
    return text;
  }

  private static String argument(String option, Deque<String> rest, int line) {
    if (rest.isEmpty()) {
      throw new BadInput(
          line,
          "[ERR.] PJM 0001 pjsub Unknown option or no option argument: "
              + option
              + ". Give its argument.");
    }
    StringBuilder argument = new StringBuilder(rest.remove());
    while (argument.toString().endsWith(",") && hasOperand(rest)) {
      argument.append(rest.remove());
    }
    return argument.toString();
  }

  private static boolean hasOperand(Deque<String> rest) {
    return !rest.isEmpty() && !rest.element().startsWith("-");
  }

  private void skip(String word, Deque<String> rest, int line) {
    StringBuilder text = new StringBuilder(word);
    while (hasOperand(rest)) {
      text.append(' ').append(rest.remove());
    }
    findings.warn(
        line,
        word.startsWith("-")
            ? "option '" + text + "' is not modelled and has no effect."
            : "'"
                + text
                + "' has no effect: an option starts with a plain '-', and its parameters are"
                + " joined by commas.");
  }

  private void take(Option option, String argument, int line) {
    switch (option) {
      case RESOURCES, MPI, LLIO ->
          items(filledIn(argument, line)).forEach(item -> parameter(option, item, line));
      case VARIABLES ->
          Arrays.stream(argument.split(",\\s*(?=\\w+=)")).forEach(item -> variable(item, line));
      case NAME -> put(checkedName(new Setting(option.key(), option.key(), argument, line)));
      case SUB_JOBS -> put(new Setting(option.key(), option.key(), filledIn(argument, line), line));
      default -> put(new Setting(option.key(), option.key(), argument, line));
    }
  }

  private static Setting checkedName(Setting name) {
    if (name.value().contains("/") || name.value().getBytes(UTF_8).length > MOST_NAME_BYTES) {
      throw name.invalid(
          "A job's name is part of its files' names, so it is short and has no '/'.");
    }
    return name;
  }

  private static List<String> items(String list) {
    return Arrays.stream(list.split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private void parameter(Option option, String item, int line) {
    Matcher parts = PARAMETER.matcher(item);
    String name = parts.matches() ? parts.group(1).strip() : item;
    String lower = name.toLowerCase(Locale.ROOT);
    requireOfThisMachine(lower, line);
    if (name.contains(" ") || !option.parameters.contains(" " + lower + " ")) {
      findings.warn(line, "'" + option.key() + " " + item + "' is not modelled and has no effect.");
      return;
    }
    if (!lower.equals(name)) {
      findings.warn(line, "'" + name + "' is read as '" + lower + "'. Write it so for Fugaku.");
    }
    put(new Setting(option.key(), lower, parts.group(2).strip(), line));
  }

  private void variable(String item, int line) {
    String[] parts = item.split("=", 2);
    if (parts.length < 2 || !parts[0].matches("[A-Za-z_]\\w*")) {
      throw new Setting("-x", "-x", item, line).invalid("Write NAME=VALUE.");
    }

    variables.put(parts[0], parts[1]);
  }

  private void put(Setting setting) {
    Setting earlier = settings.put(setting.name(), setting);
    if (earlier != null && setting.line() > 0 && !earlier.value().equals(setting.value())) {
      findings.warn(
          setting.line(),
          "'"
              + setting
              + "' replaces '"
              + earlier
              + "' of line "
              + earlier.line()
              + (setting.name().equals("node")
                      && earlier.value().contains("x")
                      && !setting.value().contains("x")
                  ? ", so the shape is lost. Keep one of them."
                  : "."));
    }
  }

  /** A parameter by its name, or an option by its first spelling. */
  Optional<Setting> get(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  public Optional<String> valueOf(String name) {
    return get(name).map(Setting::value);
  }

  /** As if it had not been given. */
  public void drop(String name) {
    settings.remove(name);
  }

  /** Every parameter that is modelled, with its option. */
  public static Map<String, String> parameters() {
    Map<String, String> all = new LinkedHashMap<>();
    for (Option option : Option.values()) {
      Arrays.stream(option.parameters.split(" ", -1))
          .filter(name -> !name.isEmpty())
          .forEach(name -> all.put(name, option.key()));
    }
    return all;
  }

  /** The line that has a parameter, or 0. */
  public int lineOf(String name) {
    return get(name).map(Setting::line).orElse(0);
  }

  /** The options that only the site could judge, such as the account. */
  public List<String> administrative() {
    return List.copyOf(administrative);
  }

  public Map<String, String> variables() {
    return Collections.unmodifiableMap(variables);
  }
}
