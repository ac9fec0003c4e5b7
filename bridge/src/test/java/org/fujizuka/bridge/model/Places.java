package org.fujizuka.bridge.model;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What the main thread of one run on the {@link ModelRig} has spent in each function. */
final class Places {
  /** {@code lanes} is the most of any loop, and the cycles are those of a 2 GHz clock. */
  record Usage(int lanes, double cycles, long flops, long bytes) {
    Usage plus(Usage other) {
      return new Usage(
          Math.max(lanes, other.lanes),
          cycles + other.cycles,
          flops + other.flops,
          bytes + other.bytes);
    }
  }

  private static final double PICOS_PER_CYCLE = 500;

  final String output;
  private final Map<String, Usage> byFunction = new HashMap<>();

  Places(Map<String, String> variables, Path program, String... arguments) {
    variables.put("PLACES", "1");
    output = ModelRig.run(variables, program, arguments);
    output
        .lines()
        .filter(line -> line.startsWith("place "))
        .map(line -> line.split(" "))
        .forEach(
            words -> {
              int end = words.length;
              Usage usage =
                  new Usage(
                      Integer.parseInt(words[end - 9]),
                      Long.parseLong(words[end - 5]) / PICOS_PER_CYCLE,
                      Long.parseLong(words[end - 3]),
                      Long.parseLong(words[end - 1]));
              byFunction.merge(words[1], usage, Usage::plus);
            });
  }

  Usage of(String function) {
    return byFunction.get(function);
  }
}
