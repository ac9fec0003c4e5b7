/** The algorithms of reduce, allreduce, reduce-scatter and scan. */
@NullMarked
package org.fujizuka.mpi.internal.collective.reduction;

import org.jspecify.annotations.NullMarked;
