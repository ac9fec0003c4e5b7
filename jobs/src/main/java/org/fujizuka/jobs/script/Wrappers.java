package org.fujizuka.jobs.script;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The site's commands that run another: {@code numactl} and the profilers. */
public final class Wrappers {
  public static final List<String> NAMES = List.of("numactl", "fapp", "fipp");

  private static final Pattern WITH_ARGUMENT =
      Pattern.compile(
          "numactl (-[NmCipP]|--(cpunodebind|membind|physcpubind|interleave|preferred))|f[ai]pp"
              + " -[dIHLiomPSTWtpl]");

  private Wrappers() {}

  /**
   * Strips the wrappers from a command, which may leave it empty. {@code dropped} gets the name of
   * each.
   */
  public static List<String> unwrap(List<String> words, Consumer<String> dropped) {
    int at = 0;
    while (at < words.size() && NAMES.contains(baseName(words.get(at)))) {
      String name = baseName(words.get(at++));
      dropped.accept(name);
      while (at < words.size() && words.get(at).startsWith("-")) {
        at += WITH_ARGUMENT.matcher(name + " " + words.get(at)).matches() ? 2 : 1;
      }
    }
    return words.subList(Math.min(at, words.size()), words.size());
  }

  public static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
