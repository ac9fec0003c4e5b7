/** What {@code mpi_print_stats} counts, and how it is printed. */
@NullMarked
package org.fujizuka.mpi.internal.statistics;

import org.jspecify.annotations.NullMarked;
