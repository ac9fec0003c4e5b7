package org.fujizuka.protocol.disk;

/**
 * A call of a rank, with the virtual time and the node that give it its place among all calls.
 *
 * @param directory where the rank starts, if this is its first call and that is not the launch's
 */
public record DiskRequest(long atPs, int node, int rank, String directory, DiskCall call) {}
