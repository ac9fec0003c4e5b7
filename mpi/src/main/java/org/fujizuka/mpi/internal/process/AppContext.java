package org.fujizuka.mpi.internal.process;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.mpi.LauncherRequest;
import org.fujizuka.protocol.run.WorldForm;

/**
 * What some consecutive ranks of a launch run.
 *
 * @param world their {@code MPI_COMM_WORLD}
 */
public record AppContext(
    RankProgram program, WorldForm.Application application, WorldForm form, Members world) {
  /** If the launch may be shared, tells {@code mpiexec} that one of these ranks has ended. */
  void reportExit(Endpoint endpoint, int status, String cause) {
    if (form.usesPorts()) {
      endpoint.tellNode(
          new NodeMessage.ForLauncher(new LauncherRequest.Exit(endpoint.rank(), status, cause)));
    }
  }

  /** The variables of the rank that has this number in its world and this index on its node. */
  Map<String, String> environment(int worldRank, int indexOnNode) {
    Map<String, String> environment = new TreeMap<>(application().environment());
    environment.put("PMIX_RANK", Integer.toString(worldRank));
    environment.put("PLE_RANK_ON_NODE", Integer.toString(indexOnNode));
    return Collections.unmodifiableMap(environment);
  }
}
