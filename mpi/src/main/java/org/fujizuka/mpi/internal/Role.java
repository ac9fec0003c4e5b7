package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.protocol.Cohort;

/**
 * What some consecutive ranks of a launch run.
 *
 * @param world their {@code MPI_COMM_WORLD}
 */
record Role(RankProgram program, Cohort.Application application, Cohort cohort, Members world) {}
