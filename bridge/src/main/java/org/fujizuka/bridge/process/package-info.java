/** A rank's process on this host, and the way to it. */
@NullMarked
package org.fujizuka.bridge.process;

import org.jspecify.annotations.NullMarked;
