package org.fujizuka.cluster;

/**
 * What a job's seconds were spent on, as the mean over its ranks. They add up to {@link
 * Result#seconds}.
 *
 * @param startUp starting processes, and loading their programs
 * @param mpi in MPI or ACP, waiting included
 * @param io in file calls, and transfers or write-back while no rank runs
 * @param idle sleeping, or having ended while the job goes on
 */
public record TimeSplit(double startUp, double compute, double mpi, double io, double idle) {}
