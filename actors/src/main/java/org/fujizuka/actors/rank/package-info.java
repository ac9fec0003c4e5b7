/** The rank actor, and the interfaces between it and the process that it runs. */
@NullMarked
package org.fujizuka.actors.rank;

import org.jspecify.annotations.NullMarked;
