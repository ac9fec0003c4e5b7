/** The search for a placement with few hops, which several tools use. It is not part of the API. */
@NullMarked
package org.fujizuka.tools.placement;

import org.jspecify.annotations.NullMarked;
