/** One-sided communication: a window at the origin and at the target of an access. */
@NullMarked
package org.fujizuka.mpi.internal.onesided;

import org.jspecify.annotations.NullMarked;
