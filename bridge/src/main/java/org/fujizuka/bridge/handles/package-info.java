/** The MPI objects that a native process refers to by handle. */
@NullMarked
package org.fujizuka.bridge.handles;

import org.jspecify.annotations.NullMarked;
