/** Sets of ranks, kept once in a JVM, and where they lie on the machine. */
@NullMarked
package org.fujizuka.mpi.internal.group;

import org.jspecify.annotations.NullMarked;
