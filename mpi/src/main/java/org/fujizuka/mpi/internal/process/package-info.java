/** A rank's process: its fiber, its waits, its progress on messages, and its signals. */
@NullMarked
package org.fujizuka.mpi.internal.process;

import org.jspecify.annotations.NullMarked;
