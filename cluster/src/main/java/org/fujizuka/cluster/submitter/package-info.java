/** The JVM that runs a job: it reserves workers, steps them and serves their file calls. */
@NullMarked
package org.fujizuka.cluster.submitter;

import org.jspecify.annotations.NullMarked;
