/**
 * Parses and checks the options of {@code pjsub}, and the job IDs that PJM's commands take.
 * Internal.
 */
@NullMarked
package org.fujizuka.jobs.pjsub;

import org.jspecify.annotations.NullMarked;
