/** The values that the MPI and ACP libraries put into their messages. */
@NullMarked
package org.fujizuka.protocol.mpi;

import org.jspecify.annotations.NullMarked;
