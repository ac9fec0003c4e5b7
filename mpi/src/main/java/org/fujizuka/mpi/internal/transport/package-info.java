/** A rank's messages: connections, protocols, matching and memory. Nothing here blocks. */
@NullMarked
package org.fujizuka.mpi.internal.transport;

import org.jspecify.annotations.NullMarked;
