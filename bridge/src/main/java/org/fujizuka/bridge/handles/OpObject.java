package org.fujizuka.bridge.handles;

import org.fujizuka.mpi.internal.data.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code MPI_Op} stands for.
 *
 * @param value the address of the user's function, or the handle of a predefined operation
 */
public record OpObject(@Nullable Predefined predefined, long value, boolean commutative) {}
