package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** Each step sends all that a rank has to one twice as far behind as in the last. */
final class BruckAllgather {
  private BruckAllgather() {}

  /** The v form describes each message block by block, where the plain one has only a count. */
  static void run(Team team, Parts parts, boolean blockByBlock) {
    Buffer rotated = team.scratch(parts.whole().bytes());
    team.copy(parts.get(team.rank()), rotated.slice(0, span(team, parts, 1)));
    for (int distance = 1; distance < team.size(); distance *= 2) {
      int blocks = Math.min(distance, team.size() - distance);
      long held = span(team, parts, distance);
      team.handleBlocks(blockByBlock ? 2L * blocks : 0);
      team.exchange(
          rotated.slice(0, span(team, parts, blocks)),
          team.after(-distance),
          rotated.slice(held, span(team, parts, distance + blocks) - held),
          team.after(distance));
    }
    Rotation.back(team, rotated, parts);
  }

  /** The bytes of so many blocks, from this rank's own on. */
  private static long span(Team team, Parts parts, int blocks) {
    int end = team.rank() + blocks;
    return parts.offset(Math.min(end, team.size()))
        - parts.offset(team.rank())
        + parts.offset(Math.max(0, end - team.size()));
  }
}
