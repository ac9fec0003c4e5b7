/** The compute node: the start and end of its ranks, and its memory. */
@NullMarked
package org.fujizuka.actors.node;

import org.jspecify.annotations.NullMarked;
