/** A program's call of a collective, from its arguments to the gates or an algorithm. */
@NullMarked
package org.fujizuka.mpi.internal.collective.call;

import org.jspecify.annotations.NullMarked;
