package org.fujizuka.mpi.internal.collective;

import org.fujizuka.mpi.Buffer;

/** The root tells each rank where to write, and each puts its block there. */
final class SimpleGather {
  private SimpleGather() {}

  /** With equal blocks one address serves all ranks, and otherwise each needs its own. */
  static void run(Team team, Operands operands, boolean equalBlocks) {
    int root = operands.root();
    Buffer address = Buffer.ofSize(Long.BYTES);
    if (equalBlocks) {
      TreeBcast.binomial(team, Operands.of(address, root));
    } else {
      team.handleBlocks(team.rank() == root ? team.size() : 0);
      BinomialGather.scatter(
          team,
          Operands.of(
              address,
              Parts.even(Buffer.ofSize(address.bytes() * team.size()), team.size(), 1),
              root));
    }
    if (team.rank() != root) {
      if (operands.data().bytes() > 0) {
        team.await(team.put(operands.data(), root, 0, team.rank()));
      }
      return;
    }
    team.copy(operands.data(), operands.parts().get(root));
    for (int rank = 0; rank < team.size(); rank++) {
      Buffer block = operands.parts().get(rank);
      if (rank != root && block.bytes() > 0) {
        team.await(team.expect(block, rank, 0));
      }
    }
  }
}
