package org.fujizuka.mpi.internal.process;

import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.run.WorldForm;

/**
 * What some consecutive ranks of a launch run.
 *
 * @param world their {@code MPI_COMM_WORLD}
 */
public record AppContext(
    RankProgram program, WorldForm.Application application, WorldForm form, Members world) {}
