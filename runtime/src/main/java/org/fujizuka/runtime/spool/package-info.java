/** The jobs that pjsub has queued, on disk. Internal. */
@NullMarked
package org.fujizuka.runtime.spool;

import org.jspecify.annotations.NullMarked;
