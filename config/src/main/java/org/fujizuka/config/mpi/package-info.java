/** The constants of the MPI and ACP libraries, and the rules that choose an algorithm. */
@NullMarked
package org.fujizuka.config.mpi;

import org.jspecify.annotations.NullMarked;
