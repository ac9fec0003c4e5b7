/**
 * The public API that programs are written against, starting at {@link org.fujizuka.mpi.Mpi}. Its
 * interfaces are for calling, not for implementing: they gain methods as the library grows.
 */
@NullMarked
package org.fujizuka.mpi;

import org.jspecify.annotations.NullMarked;
