/** Virtual time, for any model that keeps its nodes at least one window apart. */
@NullMarked
package org.fujizuka.kernel;

import org.jspecify.annotations.NullMarked;
