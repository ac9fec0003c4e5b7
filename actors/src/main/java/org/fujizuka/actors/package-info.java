/** Virtual time, the links, and the node, TNI and rank actors. Internal. */
@NullMarked
package org.fujizuka.actors;

import org.jspecify.annotations.NullMarked;
