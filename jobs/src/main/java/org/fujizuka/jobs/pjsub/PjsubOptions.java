package org.fujizuka.jobs.pjsub;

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
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOption.Effect;
import org.fujizuka.jobs.pjsub.PjsubOption.Form;

/** The options of a submission. Of two settings with one name, the later wins. */
public final class PjsubOptions {
  private static final Pattern ATTACHED =
      Pattern.compile("(--[^=]+)=(.*)|(-[CLNPegmopwx]|-z(?=jid$))(.+)", Pattern.DOTALL);
  private static final Pattern FLAGS = Pattern.compile("-[jsSX]{2,}");
  private static final Map<String, String> SHORT_NAMES = Map.of("rg", "rscgrp", "ru", "rscunit");
  private static final String ONLY_ID = "jid";
  private static final Pattern PARAMETER = Pattern.compile("([^=:]*)[=:]?(.*)", Pattern.DOTALL);

  private static final Pattern LOCAL_VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
  private static final int MOST_LOCAL_VARIABLE_CHARS = 4095;
  private static final Pattern UNEXPANDED = Pattern.compile("\\$(\\{[^}]*}|\\([^)]*\\)|\\w+)");
  private static final Pattern OF_OTHER_MACHINES =
      Pattern.compile("vnode(-core|-mem)?|gpu|use-rankdir|--omp|--stg.*");
  private static final Pattern STAGING =
      Pattern.compile("--stg((in|out)(-dir|-basedir)?|-transfiles)");

  private final Map<String, OptionValue> settings = new HashMap<>();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Map<String, String> localVariables = new HashMap<>();
  private final List<OptionValue> subJobParameters = new ArrayList<>();
  private final List<OptionValue> staging = new ArrayList<>();
  private final Set<String> administrative = new LinkedHashSet<>();
  private final Findings findings;
  private final Machine machine;
  private boolean anyElapse;
  private boolean hasCommandLine;

  public PjsubOptions(Machine machine, Findings findings) {
    this.machine = machine;
    this.findings = findings;
  }

  /** The same settings and variables, to which others can be added. */
  public PjsubOptions copy(Findings others) {
    PjsubOptions copy = new PjsubOptions(machine, others);
    copy.settings.putAll(settings);
    copy.variables.putAll(variables);
    copy.subJobParameters.addAll(subJobParameters);
    copy.anyElapse = anyElapse;
    return copy;
  }

  /**
   * Removes the scripts from a command line and returns them. A script is a word that is not an
   * option or an option's argument. After an unknown option, a word counts as a script if it names
   * a file or is the last.
   */
  public static List<String> removeScripts(List<String> words) {
    List<String> scripts = new ArrayList<>();
    List<String> options = new ArrayList<>();
    String before = "";
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean afterUnknown =
          isUnknown(before)
              && !new File(word).isFile()
              && (i < words.size() - 1 || !scripts.isEmpty());
      boolean isArgument = afterUnknown || isArgument(word, before);
      (isArgument || word.matches("(?s)-.+") ? options : scripts).add(word);
      before = isArgument && !word.endsWith(",") ? "" : word;
    }
    words.clear();
    words.addAll(options);
    return scripts;
  }

  private static boolean isUnknown(String word) {
    return word.matches("-[^=]+")
        && !ATTACHED.matcher(word).matches()
        && !FLAGS.matcher(word).matches()
        && PjsubOption.spelled(word).isEmpty();
  }

  private static boolean isArgument(String word, String before) {
    return (before.endsWith(",") && !new File(word).isFile())
        || (before.equals("-z") && word.equals(ONLY_ID))
        || PjsubOption.spelled(before).filter(option -> option.form != Form.FLAG).isPresent();
  }

  /** Whether a word is one of Fugaku's options, modelled or not, with or without its argument. */
  public static boolean knows(String word) {
    Matcher attached = ATTACHED.matcher(word);
    return FLAGS.matcher(word).matches()
        || word.matches("--(omp|stg).*")
        || PjsubOption.spelled(attached.matches() ? attached.group(optionGroup(attached)) : word)
            .isPresent();
  }

  public static Stream<String> spellings() {
    return Arrays.stream(PjsubOption.values()).flatMap(option -> option.spellings().stream());
  }

  private static int optionGroup(Matcher attached) {
    return attached.group(1) != null ? 1 : 3;
  }

  /** The last argument of an option on a command line, for what is needed before the script. */
  public static Optional<String> argumentIn(List<String> words, String key) {
    List<String> spellings = PjsubOption.spelled(key).orElseThrow().spellings();
    Optional<String> found = Optional.empty();
    for (int i = 0; i < words.size(); i++) {
      Matcher attached = ATTACHED.matcher(words.get(i));
      if (attached.matches() && spellings.contains(attached.group(optionGroup(attached)))) {
        found = Optional.of(attached.group(optionGroup(attached) + 1));
      } else if (spellings.contains(words.get(i)) && i + 1 < words.size()) {
        found = Optional.of(words.get(i + 1));
      }
    }
    return found;
  }

  /** Adds the words of one {@code #PJM} line, or with line 0 of the command line. */
  public void add(List<String> words, int line) {
    hasCommandLine |= line == 0 && !words.isEmpty();
    Deque<String> rest = new ArrayDeque<>(words.stream().map(this::withLocalVariables).toList());
    while (!rest.isEmpty()) {
      String word = rest.remove();
      Matcher attached = ATTACHED.matcher(word);
      if (attached.matches()) {
        word = attached.group(optionGroup(attached));
        rest.push(attached.group(optionGroup(attached) + 1));
      } else if (FLAGS.matcher(word).matches()) {
        rest.push("-" + word.substring(2));
        word = word.substring(0, 2);
      }
      PjsubOption option = PjsubOption.spelled(word).orElse(null);
      if (option == null) {
        requireOfThisMachine(word, line);
        if (STAGING.matcher(word).matches()) {
          staging.add(new OptionValue(word, word, argument(word, rest, line), line));
        } else {
          skip(word, rest, line);
        }
      } else if (option == PjsubOption.BRIEF && ONLY_ID.equals(rest.peek())) {
        take(option, word, rest.remove(), line);
      } else {
        take(option, word, option.form == Form.FLAG ? "" : argument(word, rest, line), line);
      }
    }
  }

  private String withLocalVariables(String word) {
    return LOCAL_VARIABLE
        .matcher(word)
        .replaceAll(
            use ->
                Matcher.quoteReplacement(localVariables.getOrDefault(use.group(1), use.group())));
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

  private void take(PjsubOption option, String word, String argument, int line) {
    OptionValue setting = new OptionValue(option.key(), option.key(), argument, line);
    String text = (word + " " + argument).strip();
    if (line > 0 && option.isIgnoredInScript()) {
      findings.warn(line, "'" + text + "' has no effect in a script. Give it on the command line.");
      return;
    } else if (option.effect == Effect.SITE) {
      administrative.add(filledIn(text, line));
    } else if (option.effect == Effect.NONE && !text.equals("--net-route dynamic")) {
      findings.warn(line, "option '" + text + "' is not modelled and has no effect.");
    }
    switch (option) {
      case RESOURCES, MPI, LLIO ->
          items(filledIn(argument, line)).forEach(item -> parameter(option, item, line));
      case VARIABLES -> assign(setting, variables);
      case LOCAL_VARIABLES -> {
        if (argument.length() > MOST_LOCAL_VARIABLE_CHARS) {
          throw setting
              .with("...")
              .invalid("Give at most " + MOST_LOCAL_VARIABLE_CHARS + " characters.");
        }
        assign(setting, localVariables);
      }
      case SUB_JOBS -> subJobParameters.add(setting.with(filledIn(argument, line)));
      case GROUP, MAIL, MAIL_LIST -> settings.put(setting.name(), setting);
      default -> put(setting);
    }
  }

  private static List<String> items(String list) {
    return Arrays.stream(list.split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private void parameter(PjsubOption option, String item, int line) {
    Matcher parts = PARAMETER.matcher(item);
    String name = parts.matches() ? parts.group(1).strip() : item;
    String lower = name.toLowerCase(Locale.ROOT);
    requireOfThisMachine(lower, line);
    String full = SHORT_NAMES.getOrDefault(lower, lower);
    if (!option.parameters().contains(full)) {
      findings.warn(line, "'" + option.key() + " " + item + "' is not modelled and has no effect.");
      return;
    }
    if (!lower.equals(name)) {
      findings.warn(line, "'" + name + "' is read as '" + lower + "'. Write it so for Fugaku.");
    }
    put(new OptionValue(option.key(), full, parts.group(2).strip(), line));
  }

  private static void assign(OptionValue list, Map<String, String> into) {
    for (String item : list.value().split(",\\s*(?=\\w+=)", -1)) {
      String[] parts = item.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("[A-Za-z_]\\w*")) {
        throw list.with(item).invalid("Write NAME=VALUE.");
      }
      into.put(parts[0], parts[1]);
    }
  }

  private void put(OptionValue setting) {
    OptionValue earlier = settings.put(setting.name(), setting);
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
  public Optional<OptionValue> get(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  public Optional<String> valueOf(String name) {
    return get(name).map(OptionValue::value);
  }

  /** Returns every {@code --sparam}, since a later one does not replace an earlier one. */
  List<OptionValue> subJobParameters() {
    return List.copyOf(subJobParameters);
  }

  /** The K computer's options for staging files, in their order. */
  public List<OptionValue> staging() {
    return List.copyOf(staging);
  }

  public boolean hasCommandLine() {
    return hasCommandLine;
  }

  public boolean isInteractive() {
    return settings.containsKey(PjsubOption.INTERACT.key());
  }

  /**
   * Lifts the site's least elapse limit, for a job submitted from Java. The default becomes the
   * group's maximum.
   */
  public void allowAnyElapse() {
    anyElapse = true;
  }

  public Site.ElapseRule elapseRule() {
    if (anyElapse) {
      return new Site.ElapseRule(1, Site.MAX_ELAPSE_SECONDS);
    }
    return isInteractive() ? machine.site().interactive() : machine.site().batch();
  }

  /** Removes a setting, as if it had not been given. */
  public void drop(String name) {
    settings.remove(name);
  }

  /** Every parameter that is modelled, with its option. */
  public static Map<String, String> parameters() {
    Map<String, String> all = new LinkedHashMap<>();
    for (PjsubOption option : PjsubOption.values()) {
      option.parameters().forEach(name -> all.put(name, option.key()));
    }
    return all;
  }

  /** The line that has a parameter, or 0. */
  public int lineOf(String name) {
    return get(name).map(OptionValue::line).orElse(0);
  }

  /** The options that only the site could judge, such as the account. */
  public List<String> administrative() {
    return List.copyOf(administrative);
  }

  public Map<String, String> variables() {
    return Collections.unmodifiableMap(variables);
  }
}
