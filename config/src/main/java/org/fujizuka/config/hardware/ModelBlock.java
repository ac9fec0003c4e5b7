package org.fujizuka.config.hardware;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.config.preset.Preset;
import org.fujizuka.config.preset.Presets;

/** Reads a preset's {@code processor} block, whose numbers only the model of computation knows. */
final class ModelBlock {
  private static final String PREFIX = "processor.";
  private static final double MOST = 1e15;
  private static final double LEAST_DIVISOR = 1e-6;

  private ModelBlock() {}

  static SortedMap<String, Double> of(Preset preset) {
    SortedMap<String, Double> numbers = new TreeMap<>();
    for (String key : preset.constants().keySet()) {
      if (key.startsWith(PREFIX)) {
        double number = preset.number(key, 0, MOST);
        if (number < LEAST_DIVISOR && !mayBeZero(preset, key)) {
          throw preset.wrong(key, "at least 0.000001, since the model may divide by it");
        }
        numbers.put(key.substring(PREFIX.length()), number);
      }
    }
    return Collections.unmodifiableSortedMap(numbers);
  }

  /** A cost may be 0, and so may whatever is 0 on one of the built-in machines. */
  private static boolean mayBeZero(Preset preset, String key) {
    return key.matches(".*[-.](cycles|ns|us|watts|picojoules|exponent)")
        || Presets.NAMES.contains(preset.source())
        || Presets.NAMES.stream()
            .map(name -> new Preset(name, Presets.named(name).orElseThrow()))
            .anyMatch(builtIn -> builtIn.has(key) && builtIn.number(key, 0, MOST) < LEAST_DIVISOR);
  }
}
