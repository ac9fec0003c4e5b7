/** What several tools share: repeated runs of one job, medians, and the form of refusals. */
@NullMarked
package org.fujizuka.tools.internal;

import org.jspecify.annotations.NullMarked;
