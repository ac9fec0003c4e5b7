/** A partition's hardware, put together from the packages below as the kernel's model. */
@NullMarked
package org.fujizuka.actors;

import org.jspecify.annotations.NullMarked;
