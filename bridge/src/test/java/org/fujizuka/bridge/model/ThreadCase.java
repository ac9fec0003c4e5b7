package org.fujizuka.bridge.model;

import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.Map;

/** A line that {@code threads/cases.h} prints. A unit is the time of a fixed piece of work. */
record ThreadCase(double units, long nanos, long result) {
  private static Map<String, ThreadCase> read(String output) {
    return output
        .lines()
        .map(line -> line.split(" "))
        .filter(words -> words.length == 4)
        .collect(
            toMap(
                words -> words[0],
                words ->
                    new ThreadCase(
                        Double.parseDouble(words[1]),
                        Long.parseLong(words[2]),
                        Long.parseLong(words[3]))));
  }

  static ThreadCase named(String name, String output) {
    return read(output).computeIfAbsent(name, _ -> fail(output));
  }
}
