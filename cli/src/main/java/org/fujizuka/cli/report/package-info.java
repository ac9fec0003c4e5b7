/** The HTML report and the trace. */
@NullMarked
package org.fujizuka.cli.report;

import org.jspecify.annotations.NullMarked;
