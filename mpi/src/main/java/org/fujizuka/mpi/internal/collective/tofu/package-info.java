/**
 * Fujitsu's algorithms for the Tofu network, whose schedules are ours, since only their principles
 * are published.
 */
@NullMarked
package org.fujizuka.mpi.internal.collective.tofu;

import org.jspecify.annotations.NullMarked;
