package org.fujizuka.runtime.submission;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one run changes in a job, whatever its script and its command line say.
 *
 * @param words options for {@code pjsub}
 * @param dropped the parameters that are taken out before those are added
 * @param mca for every {@code mpiexec}
 */
public record Variation(
    List<String> words, List<String> dropped, Map<String, String> mca, Optional<String> machine) {
  public static final Variation NONE = ofOptions(List.of(), List.of());

  public static Variation ofOptions(List<String> words, List<String> dropped) {
    return new Variation(words, dropped, Map.of(), Optional.empty());
  }

  public Variation and(Variation other) {
    return new Variation(
        Stream.concat(words.stream(), other.words.stream()).toList(),
        Stream.concat(dropped.stream(), other.dropped.stream()).toList(),
        other.over(mca),
        other.machine.or(() -> machine));
  }

  /** An {@code mpiexec}'s own MCA parameters, with this variation's laid over them. */
  public Map<String, String> over(Map<String, String> own) {
    Map<String, String> all = new TreeMap<>(own);
    all.putAll(mca);
    return all;
  }
}
