/** Judges a job as PJM would, and finds what would fail later, without running it. */
@NullMarked
package org.fujizuka.tools.check;

import org.jspecify.annotations.NullMarked;
