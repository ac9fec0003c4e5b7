/**
 * The threads that take partitions through windows of virtual time, their barrier, and when they
 * halt.
 */
@NullMarked
package org.fujizuka.kernel.window;

import org.jspecify.annotations.NullMarked;
