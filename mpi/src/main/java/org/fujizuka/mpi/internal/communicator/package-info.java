/** The collective calls that make communicators: duplicate, split, join and spawn. */
@NullMarked
package org.fujizuka.mpi.internal.communicator;

import org.jspecify.annotations.NullMarked;
