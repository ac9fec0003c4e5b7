/** A rank's clock, its access to the TNIs, its settings and its memory use. */
@NullMarked
package org.fujizuka.mpi.internal.endpoint;

import org.jspecify.annotations.NullMarked;
