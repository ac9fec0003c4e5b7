/** The MPI library that each rank runs. Internal. */
@NullMarked
package org.fujizuka.mpi.internal;

import org.jspecify.annotations.NullMarked;
