/** Prints findings, progress, summaries and tables. */
@NullMarked
package org.fujizuka.cli.terminal;

import org.jspecify.annotations.NullMarked;
