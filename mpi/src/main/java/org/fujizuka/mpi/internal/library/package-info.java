/** Assembles the library: the objects that a program calls, and what the runtime starts. */
@NullMarked
package org.fujizuka.mpi.internal.library;

import org.jspecify.annotations.NullMarked;
