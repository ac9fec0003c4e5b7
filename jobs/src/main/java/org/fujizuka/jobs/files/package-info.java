/** Names a job's output files, and cleans up temporary ones. Internal. */
@NullMarked
package org.fujizuka.jobs.files;

import org.jspecify.annotations.NullMarked;
