/**
 * Virtual time in one partition: events, their queue and the clock, for any model whose nodes are
 * at least a window apart.
 */
@NullMarked
package org.fujizuka.kernel;

import org.jspecify.annotations.NullMarked;
