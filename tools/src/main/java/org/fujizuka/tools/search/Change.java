package org.fujizuka.tools.search;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Variation;
import org.fujizuka.tools.placement.ProposedPlacement;

/**
 * Some settings that are changed in a job together.
 *
 * @param options parameters of {@code -L} and {@code --llio}
 * @param mca for every {@code mpiexec}
 */
public record Change(
    Map<String, String> options, Map<String, String> mca, Optional<ProposedPlacement> map) {
  public static final Change NONE = new Change(Map.of(), Map.of(), Optional.empty());

  static Change option(String name, Object value) {
    return new Change(Map.of(name, value.toString()), Map.of(), Optional.empty());
  }

  static Change mca(String name, Object value) {
    return new Change(Map.of(), Map.of(name, value.toString()), Optional.empty());
  }

  /** A rank map holds for one shape only, so another shape drops it. */
  Change and(Change later) {
    return new Change(
        joined(options, later.options),
        joined(mca, later.mca),
        later.map.or(() -> map.filter(_ -> !later.options.containsKey("node"))));
  }

  private static Map<String, String> joined(Map<String, String> some, Map<String, String> later) {
    Map<String, String> all = new TreeMap<>(some);
    all.putAll(later);
    return all;
  }

  /** Whether a native program has to run again, since its computation changes. */
  public boolean changesComputation() {
    return options.containsKey("freq") || options.containsKey("eco_state");
  }

  /** The job with all of it but the rank map, which needs a file. */
  public JobSpec withoutMapOn(JobSpec job) {
    List<String> words =
        options.entrySet().stream()
            .flatMap(each -> optionWords(each.getKey(), each.getValue()).stream())
            .toList();
    return job.varied(
        new Variation(words, List.of(), mca, Optional.empty()), job.chance(), job.recording());
  }

  /** Runs the changed job. */
  public <T> T run(JobSpec job, Function<JobSpec, T> runner) {
    JobSpec changed = withoutMapOn(job);
    return map.isEmpty()
        ? runner.apply(changed)
        : map.get().trying(changed, (mapped, _) -> runner.apply(mapped));
  }

  /** Such as {@code -L} and {@code freq=2000}. */
  public static List<String> optionWords(String name, String value) {
    return List.of(requireNonNull(PjsubOptions.parameters().get(name)), name + "=" + value);
  }

  /** Each setting as its user writes it. */
  public List<String> settings() {
    return Stream.of(
            options.entrySet().stream()
                .map(each -> String.join(" ", optionWords(each.getKey(), each.getValue()))),
            mca.entrySet().stream().map(each -> "-mca " + each.getKey() + " " + each.getValue()),
            map.stream()
                .map(
                    found ->
                        String.format(
                            Locale.ROOT, "a rank map with %.2f hops a byte", found.hopsAfter())))
        .flatMap(some -> some)
        .toList();
  }

  @Override
  public String toString() {
    return String.join(", ", settings());
  }
}
