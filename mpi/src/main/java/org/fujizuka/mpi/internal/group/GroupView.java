package org.fujizuka.mpi.internal.group;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiException;

/** A group: a set of ranks, as the launch's rank {@code self} sees it. */
public record GroupView(Members members, MembersTable table, int self) implements Group {
  public static Members membersOf(Group group) {
    return ((GroupView) group).members;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public int rank() {
    return orUndefined(members.rankOf(self));
  }

  @Override
  public int translate(int rank, Group other) {
    return rank == Comm.PROC_NULL
        ? rank
        : orUndefined(membersOf(other).rankOf(members.world(checked(rank))));
  }

  private static int orUndefined(int rank) {
    return rank == Members.ABSENT ? Comm.UNDEFINED : rank;
  }

  private int checked(int rank) {
    if (rank < 0 || rank >= size()) {
      throw new MpiException("a group of " + size() + " has no rank " + rank + " (MPI_ERR_RANK)");
    }
    return rank;
  }

  @Override
  public Comm.Likeness compare(Group other) {
    Members theirs = membersOf(other);
    if (theirs.id() == members.id()) {
      return Comm.Likeness.IDENTICAL;
    }
    return theirs.size() == size() && members.stream().allMatch(theirs::contains)
        ? Comm.Likeness.SIMILAR
        : Comm.Likeness.UNEQUAL;
  }

  @Override
  public Group include(int... ranks) {
    return derive(
        "include",
        Ids.of(ranks),
        () -> {
          distinct(ranks);
          return Arrays.stream(ranks).map(members::world);
        });
  }

  @Override
  public Group exclude(int... ranks) {
    return derive(
        "exclude",
        Ids.of(ranks),
        () -> {
          IntSet left = distinct(ranks);
          return IntStream.range(0, size())
              .filter(rank -> !left.contains(rank))
              .map(members::world);
        });
  }

  private IntSet distinct(int[] ranks) {
    IntSet set = new IntOpenHashSet(ranks.length);
    for (int rank : ranks) {
      if (!set.add(checked(rank))) {
        throw new MpiException(
            "rank " + rank + " is named twice for a group (MPI_ERR_RANK). Name each once");
      }
    }
    return set;
  }

  @Override
  public Group range(int first, int last, int stride) {
    if (stride == 0 || (long) (last - checked(first)) * stride < 0) {
      throw new MpiException(
          "a stride of "
              + stride
              + " does not lead from "
              + first
              + " to "
              + last
              + " (MPI_ERR_ARG)");
    }
    int steps = (last - first) / stride;
    checked(first + steps * stride);
    return new GroupView(table.range(members, first, stride, steps + 1), table, self);
  }

  @Override
  public Group union(Group other) {
    Members theirs = membersOf(other);
    return derive(
        "union",
        theirs.id(),
        () ->
            IntStream.concat(
                members.stream(), theirs.stream().filter(rank -> !members.contains(rank))));
  }

  @Override
  public Group intersection(Group other) {
    Members theirs = membersOf(other);
    return derive("intersection", theirs.id(), () -> members.stream().filter(theirs::contains));
  }

  @Override
  public Group difference(Group other) {
    Members theirs = membersOf(other);
    return derive(
        "difference", theirs.id(), () -> members.stream().filter(rank -> !theirs.contains(rank)));
  }

  private Group derive(String how, long argument, Supplier<IntStream> ranks) {
    return new GroupView(
        table.derived(
            Ids.of(Ids.of(members.id(), how.hashCode()), argument), () -> ranks.get().toArray()),
        table,
        self);
  }
}
