/** The tables of MPI's functions and constants, as C and Fortran programs see them. */
@NullMarked
package org.fujizuka.bridge.abi;

import org.jspecify.annotations.NullMarked;
