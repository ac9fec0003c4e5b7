/** Writes OTF2 archives. It is not part of the API. */
@NullMarked
package org.fujizuka.tools.report.otf2;

import org.jspecify.annotations.NullMarked;
