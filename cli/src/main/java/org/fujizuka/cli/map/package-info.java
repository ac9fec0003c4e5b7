/** The search for a better placement of ranks. */
@NullMarked
package org.fujizuka.cli.map;

import org.jspecify.annotations.NullMarked;
