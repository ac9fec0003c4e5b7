/** Tries changes to a job, for tune and for the advice of a report. It is not part of the API. */
@NullMarked
package org.fujizuka.tools.search;

import org.jspecify.annotations.NullMarked;
