package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** Copies between blocks in the ranks' order and the same blocks with this rank's first. */
public final class Rotation {
  private Rotation() {}

  public static void ownFirst(Team team, Parts ordered, Buffer rotated) {
    Buffer rest = ordered.range(team.rank(), team.size());
    team.copy(rest, rotated.slice(0, rest.bytes()));
    team.copy(
        ordered.range(0, team.rank()), rotated.slice(rest.bytes(), rotated.bytes() - rest.bytes()));
  }

  public static void back(Team team, Buffer rotated, Parts ordered) {
    Buffer rest = ordered.range(team.rank(), team.size());
    team.copy(rotated.slice(0, rest.bytes()), rest);
    team.copy(
        rotated.slice(rest.bytes(), rotated.bytes() - rest.bytes()), ordered.range(0, team.rank()));
  }
}
