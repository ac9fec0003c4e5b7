package org.fujizuka.mpi.acp;

import java.util.List;

/**
 * What a collective does: copies between its members' buffers, which the master issues in order. A
 * member is a rank of the group. The lists that are given here take no memory in the emulator.
 */
@FunctionalInterface
public interface CopyList {
  /** For a copy that waits for none. */
  int NONE = -1;

  /** A byte of one of the buffers that a member gave to {@link Acp#create}. */
  record Place(int member, int buffer, long offset) {}

  /**
   * A copy, which starts when the one at the index {@code after} and all before that are complete.
   */
  record Copy(Place to, Place from, long bytes, int after) {}

  /** Called once, by the master. */
  List<Copy> copies(int members);

  /** From the root's buffer 0 to everyone's, along a binomial tree. */
  static CopyList broadcast(int root, long bytes) {
    return members -> Lists.tree(members, root, 0, bytes, v -> v - Integer.highestOneBit(v));
  }

  /** The same, from the root to each member. */
  static CopyList flatBroadcast(int root, long bytes) {
    return members -> Lists.tree(members, root, 0, bytes, _ -> 0);
  }

  /** The same, from each member to the next. */
  static CopyList chainBroadcast(int root, long bytes) {
    return members -> Lists.tree(members, root, 0, bytes, v -> v - 1);
  }

  /** From each member's buffer 0 to its block of the root's buffer 1. */
  static CopyList gather(int root, long bytes) {
    return members ->
        Lists.of(
            members, v -> new Copy(new Place(root, 1, v * bytes), new Place(v, 0, 0), bytes, NONE));
  }

  /** From each block of the root's buffer 1 to its member's buffer 0. */
  static CopyList scatter(int root, long bytes) {
    return members ->
        Lists.of(
            members, v -> new Copy(new Place(v, 0, 0), new Place(root, 1, v * bytes), bytes, NONE));
  }

  /** From each member's buffer 0 to its block of everyone's buffer 1. */
  static CopyList allgather(long bytes) {
    return members -> {
      List<Copy> gather = gather(0, bytes).copies(members);
      List<Copy> spread =
          Lists.tree(members, 0, 1, members * bytes, v -> v - Integer.highestOneBit(v));
      return Lists.of(
          2L * members - 1,
          index -> {
            Copy copy = index < members ? gather.get(index) : spread.get(index - members);
            return index < members
                ? copy
                : new Copy(copy.to(), copy.from(), copy.bytes(), members + copy.after());
          });
    };
  }

  /** From the blocks of each member's buffer 0 to those of the others' buffer 1. */
  static CopyList alltoall(long bytes) {
    return members ->
        Lists.of(
            (long) members * members,
            index -> {
              int from = index % members;
              int to = (from + index / members) % members;
              return new Copy(
                  new Place(to, 1, from * bytes), new Place(from, 0, to * bytes), bytes, NONE);
            });
  }
}
