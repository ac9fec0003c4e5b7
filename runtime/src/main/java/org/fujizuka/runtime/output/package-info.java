/** Writes files that users read, whole and never over their own. Internal. */
@NullMarked
package org.fujizuka.runtime.output;

import org.jspecify.annotations.NullMarked;
