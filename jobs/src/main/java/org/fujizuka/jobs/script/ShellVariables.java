package org.fujizuka.jobs.script;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The variables that a script is known to have at some point, and the expansion of its words. */
public final class ShellVariables {
  /** Marks the part of a word whose value is known only when the script runs. */
  public static final String UNKNOWN = "\uE000";

  private static final int MOST_CHARACTERS = 4096;
  private static final Pattern PART =
      Pattern.compile(
          "\\\\(.)|\\$(\\w++)|\\$\\{(\\w++)(?::?-[^}]*+)?}|(\\$[({\\[@*#?!$]|`)|(.)",
          Pattern.DOTALL);

  private final Map<String, String> values = new TreeMap<>();

  public void set(String name, String value) {
    values.put(name, value.length() > MOST_CHARACTERS ? UNKNOWN : value);
  }

  /**
   * Forgets the values after a command that may have set any variable. Those of PJM, OpenMP and MPI
   * are assumed to stay.
   */
  public void forgetUserVariables() {
    values.keySet().removeIf(name -> !name.matches("(PJM|OMP|OMPI|PLE)_.*"));
  }

  public Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name)).filter(ShellVariables::isKnown);
  }

  /** Returns the known variables whose names match a pattern. */
  public Map<String, String> named(String pattern) {
    return values.entrySet().stream()
        .filter(each -> each.getKey().matches(pattern) && isKnown(each.getValue()))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public static boolean isKnown(String word) {
    return !word.contains(UNKNOWN);
  }

  /**
   * Expands a word as the shell would. If {@code splits}, an unquoted variable with blanks gives
   * several words.
   */
  public List<String> expand(String word, boolean splits) {
    StringBuilder text = new StringBuilder();
    char quote = 0;
    Matcher part = PART.matcher(word);
    for (int at = 0; at < word.length() && text.length() <= MOST_CHARACTERS && part.find(at); ) {
      char c = word.charAt(at);
      at = quote == '\'' ? at + 1 : part.end();
      if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote == '\'') {
        text.append(c);
      } else if (part.group(4) != null) {
        return List.of(text + UNKNOWN);
      } else {
        text.append(textOf(part, splits && quote == 0));
      }
    }
    return text.length() > MOST_CHARACTERS
        ? List.of(UNKNOWN)
        : Arrays.stream(text.toString().split("\0", -1))
            .filter(each -> !each.isEmpty() || !splits || word.contains("\""))
            .toList();
  }

  private String textOf(Matcher part, boolean splits) {
    String name = part.group(2) != null ? part.group(2) : part.group(3);
    if (name == null) {
      return part.group(1) != null ? part.group(1).replace("\n", "") : part.group();
    }
    String value = values.getOrDefault(name, UNKNOWN);
    return splits ? value.replaceAll("\\s+", "\0") : value;
  }
}
