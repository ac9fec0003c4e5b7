/** Runs a job's launches against the machine's clock, on any hosts. Internal. */
@NullMarked
package org.fujizuka.runtime.launch;

import org.jspecify.annotations.NullMarked;
