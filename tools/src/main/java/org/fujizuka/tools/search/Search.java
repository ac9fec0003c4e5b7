package org.fujizuka.tools.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.fujizuka.jobs.Job;

/** Tries groups of changes, and keeps the best of each group if it gains. */
public final class Search {
  /** A smaller gain, as a part of what the programs take, may be the luck of the system's noise. */
  private static final double LEAST_GAIN = 0.01;

  /** Runs the job with a change. */
  public interface Runner {
    /** Whether the budget has room for this trial. */
    boolean canAfford(Change change);

    /** Empty unless the job completes. */
    Optional<Tried> run(Change change);
  }

  /** A changed job, as PJM has taken it, and what it takes. */
  public record Tried(Job job, Cost cost) {}

  /** A change that gains. */
  public record Step(Change change, Cost before, Cost after) {}

  private final Tried start;
  private final ToDoubleFunction<Cost> measure;
  private final Runner runner;
  private final List<Step> steps = new ArrayList<>();
  private Change made = Change.NONE;
  private Tried present;
  private int trials;
  private int leftOut;

  public Search(Tried start, ToDoubleFunction<Cost> measure, Runner runner) {
    this.start = start;
    this.measure = measure;
    this.runner = runner;
    present = start;
  }

  /** Whether a cost is lower than another by more than noise. */
  public boolean gains(Cost before, Cost after) {
    // A job with no launch has all its time in its script's own programs.
    double inPrograms =
        before.programSeconds() > 0 ? before.programSeconds() / before.seconds() : 1;
    return measure.applyAsDouble(after)
        < measure.applyAsDouble(before) * (1 - LEAST_GAIN * inPrograms);
  }

  /** Tries each change on the job as it is. */
  public void tryApart(List<Candidates.Group> groups) {
    for (Candidates.Group group : groups) {
      tryGroup(group);
      made = Change.NONE;
      present = start;
    }
  }

  /** Tries each change on top of those that have gained. */
  public void tryTogether(List<Candidates.Group> groups) {
    Optional<Candidates.Group> map =
        groups.stream().filter(group -> group.kind() == Candidates.Kind.MAP).findAny();
    for (Candidates.Group group : groups) {
      boolean hadMap = made.map().isPresent();
      if (tryGroup(group) && group.kind() == Candidates.Kind.SHAPE) {
        if (hadMap) {
          dropMapStep();
        }
        map.ifPresent(this::tryGroup);
      }
    }
  }

  /** The latest step has replaced the rank map, and so gets that one's gain too. */
  private void dropMapStep() {
    Step shape = steps.removeLast();
    int at =
        IntStream.range(0, steps.size())
            .filter(each -> steps.get(each).change().map().isPresent())
            .findFirst()
            .orElseThrow();
    Step map = steps.remove(at);
    steps.add(
        new Step(
            shape.change(), shape.before().then(map.before().less(map.after())), shape.after()));
  }

  private boolean tryGroup(Candidates.Group group) {
    // Finding a rank map takes time too.
    if (!runner.canAfford(Change.NONE)) {
      leftOut++;
      return false;
    }
    Change best = Change.NONE;
    Tried lowest = present;
    for (Change change : group.changes().apply(present.job())) {
      if (!runner.canAfford(change)) {
        leftOut++;
        break;
      }
      trials++;
      Tried tried = runner.run(made.and(change)).orElse(lowest);
      if (measure.applyAsDouble(tried.cost()) < measure.applyAsDouble(lowest.cost())) {
        best = change;
        lowest = tried;
      }
    }
    boolean gained = gains(present.cost(), lowest.cost());
    if (gained) {
      steps.add(new Step(best, present.cost(), lowest.cost()));
      made = made.and(best);
      present = lowest;
    }
    return gained;
  }

  public List<Step> steps() {
    return List.copyOf(steps);
  }

  /** All changes that {@link #tryTogether} has kept. */
  public Change made() {
    return made;
  }

  public Cost cost() {
    return present.cost();
  }

  public int trials() {
    return trials;
  }

  /** Whether the budget has had room for every trial. */
  public boolean isComplete() {
    return leftOut == 0;
  }
}
