package org.fujizuka.config.input;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the known name that is nearest to a misspelt one. */
public final class Spelling {
  private static final int MOST_COMPARED = 100;

  private Spelling() {}

  /**
   * A name that lacks only its prefix, which ends in {@code joint}, is nearer than any misspelling.
   */
  public static String nearest(String name, Stream<String> known, String joint) {
    String plain =
        name.substring(0, Math.min(name.length(), MOST_COMPARED)).toLowerCase(Locale.ROOT);
    return known
        .min(
            Comparator.comparingInt(
                each ->
                    each.endsWith(joint + plain)
                        ? 0
                        : LevenshteinDistance.getDefaultInstance().apply(plain, each)))
        .orElseThrow();
  }
}
