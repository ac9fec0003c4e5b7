package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Packing;

/** The prefix passes from each rank to the next. */
final class LinearScan {
  private LinearScan() {}

  static void run(Team team, Buffer data, boolean exclusive) {
    Buffer prefix = team.scratch(data.bytes());
    if (team.rank() > 0) {
      team.recv(prefix, team.rank() - 1);
      team.combine(prefix, data);
    }
    if (team.rank() + 1 < team.size()) {
      team.send(data, team.rank() + 1);
    }
    if (exclusive) {
      Packing.copy(prefix, data);
    }
  }
}
