/** A rank's state in a communicator, and the sends, receives and probes on it. */
@NullMarked
package org.fujizuka.mpi.internal.pointtopoint;

import org.jspecify.annotations.NullMarked;
