package org.fujizuka.protocol.mpi;

import java.util.List;

/**
 * A call of {@code MPI_Comm_spawn}.
 *
 * @param id of the inter-communicator that it makes
 * @param parents the callers' ranks in the launch
 * @param root the place among them of the one that asks
 * @param vcoordFile or empty
 * @param ticket for the launcher's {@link PeerMessage.Answer} to the root
 * @param refusal why the launcher has no room for the processes, or empty
 */
public record SpawnRequest(
    long id,
    int[] parents,
    int root,
    List<Command> commands,
    String vcoordFile,
    int ticket,
    String refusal) {
  public SpawnRequest refused(String why) {
    return new SpawnRequest(id, parents, root, commands, vcoordFile, ticket, why);
  }

  /** So many processes of a program. With no words it is that of the launch's rank 0. */
  public record Command(int processes, List<String> words) {}
}
