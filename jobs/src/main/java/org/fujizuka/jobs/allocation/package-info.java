/** Chooses a job's nodes by folding its shape into the torus. Internal. */
@NullMarked
package org.fujizuka.jobs.allocation;

import org.jspecify.annotations.NullMarked;
