package org.fujizuka.cli.compare;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.runtime.submission.Variation;

/** One combination of the varied values. */
public record Variant(List<String> names, List<String> values, Variation variation) {
  /** The last axis changes fastest. */
  public static List<Variant> all(List<Axis> axes) {
    List<Variant> all = List.of(new Variant(List.of(), List.of(), Variation.NONE));
    for (Axis axis : axes) {
      all =
          all.stream()
              .flatMap(
                  variant -> axis.values().stream().map(value -> variant.with(axis.name(), value)))
              .toList();
    }
    return all;
  }

  private Variant with(String name, Axis.Value value) {
    return new Variant(
        Stream.concat(names.stream(), Stream.of(name)).toList(),
        Stream.concat(values.stream(), Stream.of(value.text())).toList(),
        variation.and(value.variation()));
  }

  public String label() {
    return names.isEmpty()
        ? "the job as it is"
        : IntStream.range(0, names.size())
            .mapToObj(i -> names.get(i) + "=" + values.get(i))
            .collect(Collectors.joining(" "));
  }
}
