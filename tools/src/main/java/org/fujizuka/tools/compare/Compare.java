package org.fujizuka.tools.compare;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.runtime.submission.MachineChoice;
import org.fujizuka.tools.internal.Refusals;
import org.fujizuka.tools.internal.RepeatedRuns;

/**
 * Runs the variants of a job and ranks them, as {@code fujizuka compare} does. Immutable; each
 * setting returns a new one.
 *
 * {@snippet :
 * Submission job = Scenario.defaults().submitScript(Path.of("job.sh"));
 * Comparison shapes = Compare.of(job).vary("node", "4x6x16", "8x6x8").run();
 * Variant best = shapes.best().orElseThrow().variant();
 * }
 */
public final class Compare {
  private static final int MOST_RUNS = 1_000;

  /** Is told of each variant and each run. It gets a finding only once, whichever runs have it. */
  public interface Listener extends RunListener {
    /** Comes before a variant's first run. */
    default void onVariant(Variant variant) {}

    /**
     * Says that a variant runs only once in spite of {@link Compare#seeds}, as it is no noncont
     * job.
     */
    default void onNotScattered(Variant variant) {}
  }

  private final Submission submission;
  private final Map<String, List<String>> varied;
  private final OptionalInt seeds;
  private final Measure order;
  private final Listener listener;

  private Compare(
      Submission submission,
      Map<String, List<String>> varied,
      OptionalInt seeds,
      Measure order,
      Listener listener) {
    this.submission = submission;
    this.varied = varied;
    this.seeds = seeds;
    this.order = order;
    this.listener = listener;
  }

  /** The job runs once for each variant, so it must not depend on what an earlier run has left. */
  public static Compare of(Submission submission) {
    return new Compare(submission, Map.of(), OptionalInt.empty(), Measure.TIME, new Listener() {});
  }

  /**
   * Varies one setting. Of several, every combination runs.
   *
   * @param name a parameter of {@code -L}, {@code --mpi} or {@code --llio} such as {@code node}, or
   *     {@code mca.NAME}, {@code env.NAME} or {@code machine}
   * @param values its values, where {@code -} keeps the job's own. A parameter that takes no value
   *     is {@code on} or {@code off}
   * @throws IllegalArgumentException if the name is unknown or varied already, or a value is
   *     missing
   */
  public Compare vary(String name, String... values) {
    String known = Axis.normalise(name);
    if (values.length == 0 || List.of(values).stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          "give " + known + " one or more values, none of them blank");
    }
    Map<String, List<String>> more = new LinkedHashMap<>(varied);
    if (more.put(known, List.of(values)) != null) {
      throw new IllegalArgumentException(
          known + " is varied twice. Put all its values in one --vary");
    }
    return new Compare(submission, more, seeds, order, listener);
  }

  /** Runs each {@code noncont} variant on so many scattered placements, as on a busy machine. */
  public Compare seeds(int count) {
    return new Compare(submission, varied, OptionalInt.of(count), order, listener);
  }

  /** Orders the rows by this measure instead of by time. */
  public Compare by(Measure measure) {
    return new Compare(submission, varied, seeds, measure, listener);
  }

  /** The listener is called on the thread that calls {@code run}. */
  public Compare listener(Listener progress) {
    return new Compare(submission, varied, seeds, order, progress);
  }

  /**
   * The variants in the order in which they would run. It runs nothing.
   *
   * @throws IllegalArgumentException if nothing is varied, there would be over 1,000 runs, or a
   *     machine or an MCA value is wrong. Also if the job's options cannot be read or ask for a
   *     bulk job, which the listener then gets as a refusal
   */
  public List<Variant> variants() {
    List<Axis> axes = Refusals.asIllegalArgument(this::axes);
    double runs =
        axes.stream()
            .mapToDouble(axis -> axis.values().size())
            .reduce(seeds.orElse(1), (product, each) -> product * each);
    if (runs < 1 || runs > MOST_RUNS || (axes.isEmpty() && seeds.isEmpty())) {
      throw new IllegalArgumentException(
          "Give --vary or --seeds, for 1 to " + MOST_RUNS + " runs in all");
    }
    return Variant.all(axes);
  }

  private List<Axis> axes() {
    PjsubOptions options = RepeatedRuns.requireSingleJob(submission, listener);
    MachineChoice machines = Internals.specOf(submission).machineChoice();
    return varied.entrySet().stream()
        .map(each -> Axis.of(each.getKey(), each.getValue(), options, machines))
        .toList();
  }

  /**
   * Runs every variant, one after another. A variant that is refused or fails gives a row, not an
   * exception.
   *
   * @throws IllegalArgumentException as {@link #variants} does, before anything runs
   */
  public Comparison run() {
    List<Variant> variants = variants();
    try (Emulator emulator = Emulator.open(submission.scenario())) {
      return run(variants, emulator);
    }
  }

  /** The same on an emulator that is open already, and stays so. */
  public Comparison run(Emulator emulator) {
    return run(variants(), emulator);
  }

  private Comparison run(List<Variant> variants, Emulator emulator) {
    return new VariantRunner(submission, emulator, seeds, listener).run(variants, order);
  }
}
