package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.run.WorldForm;

/**
 * What some consecutive ranks of a launch run.
 *
 * @param world their {@code MPI_COMM_WORLD}
 */
record Role(
    RankProgram program, WorldForm.Application application, WorldForm cohort, Members world) {}
