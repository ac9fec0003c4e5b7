package org.fujizuka.compute;

/**
 * How one job's computation is timed.
 *
 * @param factor the virtual seconds for one second of the host's processor time, or 0 unless that
 *     is measured
 */
public record ComputeChoice(ComputeMode mode, double factor) {}
