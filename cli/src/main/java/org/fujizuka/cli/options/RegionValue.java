package org.fujizuka.cli.options;

import org.fujizuka.runtime.output.BadUsage;

/** An option's value {@code [REGION=]NUMBER}. Without a region, its name is empty. */
public record RegionValue(String region, double number) {
  /** {@code examples} completes the advice for a value that is wrong. */
  public static RegionValue parse(String option, String text, String examples) {
    int equals = text.lastIndexOf('=');
    String number = text.substring(equals + 1).strip();
    if (equals == 0 || !number.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new BadUsage(option + " is '" + text + "'. Write " + examples);
    }
    return new RegionValue(text.substring(0, Math.max(0, equals)), Double.parseDouble(number));
  }
}
