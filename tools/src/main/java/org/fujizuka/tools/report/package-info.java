/** Writes where recorded jobs spent their time, as a page or as a trace for Perfetto. */
@NullMarked
package org.fujizuka.tools.report;

import org.jspecify.annotations.NullMarked;
