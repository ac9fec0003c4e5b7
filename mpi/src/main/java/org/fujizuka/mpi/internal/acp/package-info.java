/** One process's ACP library: global memory, the command queue and the persistent collectives. */
@NullMarked
package org.fujizuka.mpi.internal.acp;

import org.jspecify.annotations.NullMarked;
