/** A rank's file calls, and MPI-IO on top of them. */
@NullMarked
package org.fujizuka.mpi.internal.io;

import org.jspecify.annotations.NullMarked;
