/** The algorithms of broadcast, gather and scatter. */
@NullMarked
package org.fujizuka.mpi.internal.collective.rooted;

import org.jspecify.annotations.NullMarked;
