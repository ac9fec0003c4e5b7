/** The message protocols: connections, eager and rendezvous, and matching. Nothing blocks here. */
@NullMarked
package org.fujizuka.mpi.internal.transport;

import org.jspecify.annotations.NullMarked;
