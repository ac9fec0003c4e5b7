/** The model of what a native rank's memory takes of its node, which {@code memory.c} measures. */
@NullMarked
package org.fujizuka.bridge.memory;

import org.jspecify.annotations.NullMarked;
