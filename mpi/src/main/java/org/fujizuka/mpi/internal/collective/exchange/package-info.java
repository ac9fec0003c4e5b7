/** The algorithms of barrier, allgather and all-to-all, in which all ranks play the same part. */
@NullMarked
package org.fujizuka.mpi.internal.collective.exchange;

import org.jspecify.annotations.NullMarked;
