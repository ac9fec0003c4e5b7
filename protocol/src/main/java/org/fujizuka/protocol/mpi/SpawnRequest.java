package org.fujizuka.protocol.mpi;

import java.util.List;

/**
 * A call of {@code MPI_Comm_spawn}.
 *
 * @param id of the inter-communicator that it makes
 * @param parents the callers' ranks in the launch
 * @param root the index in {@code parents} of the rank that sends the request
 * @param vcoordFile the VCOORD file that places the processes, or empty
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

  /**
   * So many processes of a program. If {@code words} is empty, it is the program of the launch's
   * rank 0.
   */
  public record Command(int processes, List<String> words) {}
}
