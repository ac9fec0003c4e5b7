/** Turns a process's MPI calls into those of the Java library. */
@NullMarked
package org.fujizuka.bridge.calls;

import org.jspecify.annotations.NullMarked;
