/** Runs jobs against the machine's clock: the scheduler, a job's launches and its limit. */
@NullMarked
package org.fujizuka.runtime.job;

import org.jspecify.annotations.NullMarked;
