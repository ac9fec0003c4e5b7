/** A process's files and clocks. */
@NullMarked
package org.fujizuka.bridge.posix;

import org.jspecify.annotations.NullMarked;
