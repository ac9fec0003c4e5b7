/** The {@code fujizuka} command and its reports. Internal: the command line is what is public. */
@NullMarked
package org.fujizuka.cli;

import org.jspecify.annotations.NullMarked;
