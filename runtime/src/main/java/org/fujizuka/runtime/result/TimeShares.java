package org.fujizuka.runtime.result;

/** What a job's seconds were spent on, as the mean over its ranks. They add up to those seconds. */
public record TimeShares(double startUp, double compute, double mpi, double io, double idle) {}
