/** The variants of a job, and their ranking. */
@NullMarked
package org.fujizuka.cli.compare;

import org.jspecify.annotations.NullMarked;
