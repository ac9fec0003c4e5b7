/** How a job ended, and what its launches counted and recorded. */
@NullMarked
package org.fujizuka.runtime.result;

import org.jspecify.annotations.NullMarked;
