/** Runs jobs that are submitted together, from their verdicts to their reports. Internal. */
@NullMarked
package org.fujizuka.runtime.batch;

import org.jspecify.annotations.NullMarked;
