/** Builds the report's page and the trace from what jobs have recorded. */
@NullMarked
package org.fujizuka.tools.report.internal;

import org.jspecify.annotations.NullMarked;
