package org.fujizuka.protocol.mpi;

/**
 * A list of ranks that never changes. In one JVM it is shared. To another it travels once, and
 * after that as its {@code id}.
 *
 * @param id a hash of the ranks
 */
public record RankList(long id, int[] ranks) {}
