/**
 * Parses the command line of {@code mpiexec}, and names and prefixes its ranks' output. Internal.
 */
@NullMarked
package org.fujizuka.jobs.mpiexec;

import org.jspecify.annotations.NullMarked;
