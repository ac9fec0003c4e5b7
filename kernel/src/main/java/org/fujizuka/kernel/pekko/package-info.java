/** Delivery to actors on the caller's thread, and the only code that touches Pekko's internals. */
@NullMarked
package org.fujizuka.kernel.pekko;

import org.jspecify.annotations.NullMarked;
