package org.fujizuka.mpi.internal.collective;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.MpiFamily;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.jspecify.annotations.Nullable;

/**
 * One algorithm of one collective. {@code selection.Algorithms} declares them all. Immutable.
 *
 * @param number its number in the statistics, which an MCA parameter also accepts
 * @param name its name in MCA parameters and selection rules
 * @param requirements what a call must have, or else the next candidate is tried
 * @param substitute what runs in its place in some calls, with no warning
 * @param category the row of the statistics that counts it
 */
public record Algorithm(
    Collective collective,
    Origin origin,
    int number,
    String name,
    List<String> shortNames,
    List<Requirement> requirements,
    @Nullable Substitute substitute,
    ScratchBound scratch,
    Counters.Category category,
    Body body) {

  /**
   * Whose algorithm it is. Open MPI's numbers are below 100, Fujitsu's from 100, MPICH's from 400
   * and our own from 500.
   */
  public enum Origin {
    /** Every library has these. */
    OPEN_MPI,
    /** Fujitsu's algorithms for the Tofu network, which need a predefined type on every rank. */
    TOFU,
    /** Fujitsu's other algorithms. */
    FUJITSU,
    MPICH,
    /**
     * An algorithm that no real library has, to try what it would gain. Every machine has these.
     */
    FUJIZUKA;

    public boolean isIn(MpiFamily family) {
      return this == OPEN_MPI || this == FUJIZUKA || (this == MPICH) == (family == MpiFamily.MPICH);
    }
  }

  /** What each rank of the call runs. */
  @FunctionalInterface
  public interface Body {
    /** Begins the body, and returns the rest of it. */
    Pipeline start(Team team, Operands operands);

    /** This body, and then another on the same operands. */
    default Body then(Body next) {
      return (team, operands) -> start(team, operands).followedBy(() -> next.start(team, operands));
    }

    /** This body with puts into fixed slots for its sends. It may send to each peer only once. */
    default Body inSlots() {
      return (team, operands) -> start(team.inSlots(), operands);
    }
  }

  /** An algorithm that takes the place of another in each call that does not meet a condition. */
  public record Substitute(Requirement unless, Algorithm algorithm) {}

  /** Starts a declaration, which {@link Builder#runs} ends. */
  public static Builder of(Collective collective, Origin origin, int number, String name) {
    return new Builder(collective, origin, number, name);
  }

  /** Returns the first requirement that a call does not meet, or null if the algorithm applies. */
  public @Nullable Requirement unmet(Team team, Operands operands) {
    for (Requirement requirement : requirements) {
      if (!requirement.isMet(team, operands)) {
        return requirement;
      }
    }
    return null;
  }

  /** The algorithm that runs when this one is chosen: itself, or its substitute. */
  public Algorithm inEffect(Team team, Operands operands) {
    return substitute == null || substitute.unless().isMet(team, operands)
        ? this
        : substitute.algorithm();
  }

  @Override
  public String toString() {
    return collective.key() + " " + name;
  }

  /** Collects the optional parts of a declaration. */
  public static final class Builder {
    private final Collective collective;
    private final Origin origin;
    private final int number;
    private final String name;
    private final List<String> shortNames = new ArrayList<>();
    private final List<Requirement> requirements = new ArrayList<>();
    private @Nullable Substitute substitute;
    private ScratchBound scratch = ScratchBound.NONE;
    private Counters.Category category;

    private Builder(Collective collective, Origin origin, int number, String name) {
      this.collective = collective;
      this.origin = origin;
      this.number = number;
      this.name = name;
      category = origin == Origin.TOFU ? Counters.Category.TOFU : Counters.Category.STOCK;
    }

    public Builder shortName(String shortName) {
      shortNames.add(shortName);
      return this;
    }

    /**
     * A call that lacks one of these gets the next candidate. The first lack is the one reported.
     */
    public Builder needs(Requirement... more) {
      requirements.addAll(List.of(more));
      return this;
    }

    /** A call that lacks this runs the other algorithm, which must then be applicable. */
    public Builder needsOrElse(Requirement requirement, Algorithm other) {
      substitute = new Substitute(requirement, other);
      return this;
    }

    public Builder scratch(ScratchBound most) {
      scratch = most;
      return this;
    }

    public Builder countedAs(Counters.Category other) {
      category = other;
      return this;
    }

    public Algorithm runs(Body body) {
      List<Requirement> all = new ArrayList<>(requirements);
      if (origin == Origin.TOFU && substitute != null) {
        throw new IllegalStateException(name + " would pass a call on before the types are agreed");
      } else if (origin == Origin.TOFU) {
        all.add(Requirement.PREDEFINED_TYPES);
      }
      return new Algorithm(
          collective,
          origin,
          number,
          name,
          List.copyOf(shortNames),
          List.copyOf(all),
          substitute,
          scratch,
          category,
          body);
    }
  }
}
