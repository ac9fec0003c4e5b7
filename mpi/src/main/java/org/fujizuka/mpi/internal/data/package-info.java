/** Datatypes, the packing of buffers, and the arithmetic of reductions. */
@NullMarked
package org.fujizuka.mpi.internal.data;

import org.jspecify.annotations.NullMarked;
