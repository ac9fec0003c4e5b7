package org.fujizuka.cli.shell;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns the site's paths in a script into this host's, and back.
 *
 * @param links this host's path for each of the site's
 * @param setUp the set-up scripts of the site, for which the empty file {@code nothing} stands
 */
public record SitePaths(Map<String, String> links, Pattern setUp, String nothing) {
  String toHost(String text) {
    return replace(setUp.matcher(text).replaceAll(Matcher.quoteReplacement(nothing)), links);
  }

  /** For a rank, whose results must not depend on a temporary name. */
  public String toSite(String text) {
    return replace(
        text,
        links.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey)));
  }

  /**
   * A path counts where it starts a word or a value, and where it is not the start of a longer
   * name.
   */
  public static String replace(String text, Map<String, String> paths) {
    String any =
        paths.keySet().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    return Pattern.compile(
            "(?<=^|[\\s=:<>(,]|^[\"']|[\\s=:<>(,][\"']|:-)(?:" + any + ")(?![\\w.-])")
        .matcher(text)
        .replaceAll(path -> Matcher.quoteReplacement(requireNonNull(paths.get(path.group()))));
  }
}
