/** The threads that take the partitions of one JVM through virtual time. */
@NullMarked
package org.fujizuka.runtime.engine;

import org.jspecify.annotations.NullMarked;
