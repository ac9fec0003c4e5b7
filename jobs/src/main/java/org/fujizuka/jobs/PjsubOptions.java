package org.fujizuka.jobs;

import java.io.File;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.BadInput;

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
    NODE_STATS("-S --STATS", "");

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
      return this == JOIN || this == STATS || this == NODE_STATS;
    }
  }

  private static final Pattern ATTACHED = Pattern.compile("(--[^=]+)=(.*)|(-[LxNoe])(.+)");
  private static final Pattern PARAMETER = Pattern.compile("([^=:]*)[=:]?(.*)", Pattern.DOTALL);

  private final Map<String, Setting> settings = new HashMap<>();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Findings findings;

  public PjsubOptions(Findings findings) {
    this.findings = findings;
  }

  /**
   * Takes the script's path out of a command line: the last word that is no known option's
   * argument, and a file if any is.
   */
  public static Optional<String> removeScript(List<String> words) {
    int script = -1;
    for (int i = 0; i < words.size(); i++) {
      if (!words.get(i).startsWith("-")) {
        script =
            script >= 0 && new File(words.get(script)).isFile() && !new File(words.get(i)).isFile()
                ? script
                : i;
      } else if (spelled(words.get(i)).filter(option -> !option.isFlag()).isPresent()) {
        i++;
      }
    }
    return script < 0 ? Optional.empty() : Optional.of(words.remove(script));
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
        skip(word, rest, line);
      } else if (option.isFlag()) {
        put(new Setting(option.key(), option.key(), "", line));
      } else {
        take(option, argument(word, rest, line), line);
      }
    }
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
      case RESOURCES, MPI, LLIO -> items(argument).forEach(item -> parameter(option, item, line));
      case VARIABLES ->
          Arrays.stream(argument.split(",\\s*(?=\\w+=)")).forEach(item -> variable(item, line));
      default -> put(new Setting(option.key(), option.key(), argument, line));
    }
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
    if (parts[0].startsWith("PJM_LLIO_")) {
      findings.warn(
          line, "-x " + parts[0] + " is set, but which volumes a job may use is not modelled.");
    }
    variables.put(parts[0], parts[1]);
  }

  private void put(Setting setting) {
    Setting earlier = settings.put(setting.name(), setting);
    if (earlier != null && setting.line() > 0 && !earlier.value().equals(setting.value())) {
      findings.warn(
          setting.line(),
          "'" + setting + "' replaces '" + earlier + "' of line " + earlier.line() + ".");
    }
  }

  /** A parameter by its name, or an option by its first spelling. */
  Optional<Setting> get(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  public Map<String, String> variables() {
    return Collections.unmodifiableMap(variables);
  }
}
