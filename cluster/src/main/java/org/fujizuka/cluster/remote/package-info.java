/** One run on many JVMs: the submitter, the workers and the lines between them. Internal. */
@NullMarked
package org.fujizuka.cluster.remote;

import org.jspecify.annotations.NullMarked;
