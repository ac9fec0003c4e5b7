/** Runs the variants of a job, and ranks them by time, node-hours and memory. */
@NullMarked
package org.fujizuka.tools.compare;

import org.jspecify.annotations.NullMarked;
