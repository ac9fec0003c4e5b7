/** Counts the work of a native program, and turns it into the time of the emulated processor. */
@NullMarked
package org.fujizuka.compute;

import org.jspecify.annotations.NullMarked;
