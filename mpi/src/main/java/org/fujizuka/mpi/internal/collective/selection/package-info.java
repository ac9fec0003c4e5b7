/** The declarations of all algorithms, and the choice among them for each call. */
@NullMarked
package org.fujizuka.mpi.internal.collective.selection;

import org.jspecify.annotations.NullMarked;
