/** Gives each of a job's processes a node, cores and memory. Internal. */
@NullMarked
package org.fujizuka.jobs.placement;

import org.jspecify.annotations.NullMarked;
