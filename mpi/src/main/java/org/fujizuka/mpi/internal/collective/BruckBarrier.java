package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** Sends to the rank 1, 2, 4, and so on ahead, and hears from as far behind. */
final class BruckBarrier {
  private BruckBarrier() {}

  static void run(Team team) {
    Buffer nothing = Buffer.ofSize(0);
    for (int distance = 1; distance < team.size(); distance *= 2) {
      team.exchange(nothing, team.after(distance), nothing, team.after(-distance));
    }
  }
}
