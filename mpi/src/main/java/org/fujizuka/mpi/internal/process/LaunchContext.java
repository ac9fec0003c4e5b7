package org.fujizuka.mpi.internal.process;

import java.util.List;
import java.util.NavigableMap;
import org.fujizuka.config.Machine;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.internal.collective.selection.AlgorithmSelector;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.mpi.internal.group.Geometry;
import org.fujizuka.mpi.internal.group.MembersTable;

/**
 * What all ranks of one launch share: the machine, the library's settings and the programs.
 *
 * @param applications what the ranks run, by the first rank of each program
 * @param prefixes what {@code mpiexec} puts before each line of output
 */
public record LaunchContext(
    TransportConfig config,
    Mca mca,
    Geometry geometry,
    MembersTable table,
    AlgorithmSelector selector,
    NavigableMap<Integer, AppContext> applications,
    List<String> prefixes,
    RankOutput output,
    NativeProcesses nativeProcesses) {
  public Machine machine() {
    return config.machine();
  }

  /** Writes to a rank's standard error, with no prefix. */
  public void printError(int rank, byte[] bytes) {
    output.write(rank, true, bytes, 0, bytes.length);
  }
}
