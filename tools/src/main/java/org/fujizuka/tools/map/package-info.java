/** Searches for a placement of a job's ranks on which their messages travel fewer hops. */
@NullMarked
package org.fujizuka.tools.map;

import org.jspecify.annotations.NullMarked;
