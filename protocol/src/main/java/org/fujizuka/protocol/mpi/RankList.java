package org.fujizuka.protocol.mpi;

/**
 * A list of ranks that never changes. Within a JVM it is shared. It travels to another JVM once in
 * full, and after that as its {@code id}.
 *
 * @param id a hash of the ranks
 */
public record RankList(long id, int[] ranks) {}
