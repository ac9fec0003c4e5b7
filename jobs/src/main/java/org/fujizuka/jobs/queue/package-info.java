/** Decides when and where each of several jobs starts. Internal. */
@NullMarked
package org.fujizuka.jobs.queue;

import org.jspecify.annotations.NullMarked;
