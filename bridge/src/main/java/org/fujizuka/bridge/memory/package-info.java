/** What a native rank's memory would take of its node. {@code memory.c} counts it. */
@NullMarked
package org.fujizuka.bridge.memory;

import org.jspecify.annotations.NullMarked;
