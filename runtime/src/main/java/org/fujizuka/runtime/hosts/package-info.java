/** The JVMs that run launches, and how much each of them can hold. */
@NullMarked
package org.fujizuka.runtime.hosts;

import org.jspecify.annotations.NullMarked;
