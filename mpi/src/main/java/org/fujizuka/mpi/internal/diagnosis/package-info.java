/** The texts that explain a deadlock, a killed job, an uncaught exception or a warning. */
@NullMarked
package org.fujizuka.mpi.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
