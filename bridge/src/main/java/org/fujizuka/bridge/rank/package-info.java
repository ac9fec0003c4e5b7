/** A native rank's state, and the loop that serves its process's calls. */
@NullMarked
package org.fujizuka.bridge.rank;

import org.jspecify.annotations.NullMarked;
