/**
 * The tables of MPI's functions and constants, and the headers and the library that are made from
 * them.
 */
@NullMarked
package org.fujizuka.bridge.abi;

import org.jspecify.annotations.NullMarked;
