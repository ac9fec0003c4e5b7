package org.fujizuka.mpi.internal.collective;

import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of transfers as a state machine. It can run side by side with others, and a rank needs
 * no stack while it waits in one. Making one may already begin its first transfers.
 */
@FunctionalInterface
public interface Pipeline {
  /** Does what can be done now. Returns the transfer to wait for next, or null at the end. */
  Team.@Nullable Transfer advance();

  /** A pipeline that has nothing left to do. */
  static Pipeline ended() {
    return () -> null;
  }

  /** Waits for transfers that have been begun, in their order. */
  static Pipeline of(List<? extends Team.Transfer> transfers) {
    Iterator<? extends Team.Transfer> rest = transfers.iterator();
    return () -> rest.hasNext() ? rest.next() : null;
  }

  static Pipeline of(Team.Transfer transfer) {
    return of(List.of(transfer));
  }

  static Pipeline onlyIf(boolean condition, Supplier<Pipeline> pipeline) {
    return condition ? pipeline.get() : ended();
  }

  /** A step for each number from {@code first} up to but not including {@code end}. */
  static Pipeline repeat(int first, int end, IntFunction<Pipeline> step) {
    return new Pipeline() {
      private int number = first;
      private Pipeline current = ended();

      @Override
      public Team.@Nullable Transfer advance() {
        Team.Transfer next = current.advance();
        while (next == null && number < end) {
          current = step.apply(number++);
          next = current.advance();
        }
        return next;
      }
    };
  }

  /** A step for each of 1, 2, 4, and so on below a limit. */
  static Pipeline doubling(int limit, IntFunction<Pipeline> step) {
    return repeat(0, powersBelow(limit), power -> step.apply(1 << power));
  }

  /** The steps of {@link #doubling}, the largest first. */
  static Pipeline halving(int limit, IntFunction<Pipeline> step) {
    return repeat(1 - powersBelow(limit), 1, negated -> step.apply(1 << -negated));
  }

  private static int powersBelow(int limit) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(limit - 1);
  }

  /** This pipeline, with an action at its end. */
  default Pipeline then(Runnable action) {
    return () -> {
      Team.Transfer next = advance();
      if (next == null) {
        action.run();
      }
      return next;
    };
  }

  /** This pipeline, and then another that is made when this one has ended. */
  default Pipeline followedBy(Supplier<Pipeline> later) {
    return repeat(0, 2, part -> part == 0 ? this : later.get());
  }
}
