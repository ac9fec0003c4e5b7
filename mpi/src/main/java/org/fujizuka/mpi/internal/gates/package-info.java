/** The client of the TNIs' barrier gates, which run barriers and small reductions in hardware. */
@NullMarked
package org.fujizuka.mpi.internal.gates;

import org.jspecify.annotations.NullMarked;
